"""The baseline: pyvi on every core, then scikit-learn's TF-IDF and k-means. It reads .txt, .docx and .pdf files.

usage: python benchmarks/usual.py FOLDER K
"""

import sys
from multiprocessing import Pool
from pathlib import Path

from pyvi.ViTokenizer import tokenize
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline


def words_of(path):
    if path.suffix == ".txt":
        return tokenize(path.read_text(encoding="utf-8"))
    if path.suffix == ".pdf":
        import pypdfium2

        return tokenize("\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)))
    import docx

    return tokenize("\n".join(paragraph.text for paragraph in docx.Document(path).paragraphs))


def segment_all(paths):
    with Pool() as pool:
        return pool.map(words_of, paths)


def group(segmented, k):
    return make_pipeline(TfidfVectorizer(), KMeans(k, random_state=0)).fit_predict(segmented)


if __name__ == "__main__":
    found = sorted(path for path in Path(sys.argv[1]).rglob("*") if path.suffix in (".txt", ".docx", ".pdf"))
    print(*group(segment_all(found), int(sys.argv[2])))
