from workspace.driving import add, by_name, start

from docmining.workspace import categorising, comparisons, edits


def categories(collection):
    return [verdict.category for verdict in categorising.verdicts(collection, categorising.filtered(collection))]


def test_a_correction_teaches_later_lists_until_it_is_taken_back(workspace, create, texts):
    text = texts["bong-da-01.txt"]
    first = add(workspace, create("categories"), texts=[text])
    assert categories(first) == ["Thể thao"]
    categorising.correct(first, 1, "Giải trí")
    second = add(workspace, create("categories"), texts=[text + " Hết giờ.", texts["ngan-hang-01.txt"]])
    assert categories(second) == ["Giải trí", "Kinh doanh"]
    categorising.correct(first, 1, None)
    start(workspace, second, "recategorise")
    assert categories(second) == ["Thể thao", "Kinh doanh"]


def test_categories_follow_the_collection_as_it_is_corrected(workspace, create, collection, texts):
    documents = by_name(collection)
    football, kitchen = documents["bong-da-01.txt"].group, documents["nau-an-01.txt"].group
    edits.rename_group(collection, football, "Sân cỏ")
    edits.rename_group(collection, kitchen, "Bếp")
    new = [texts["bong-da-12.txt"], texts["nau-an-12.txt"], texts["ngan-hang-12.txt"]]
    sorted_ones = add(workspace, create("categories", collection.id), texts=new)
    categorising.correct(sorted_ones, 3, "Bếp")
    assert categories(sorted_ones) == ["Sân cỏ", "Bếp", "Bếp"]
    edits.rename_group(collection, kitchen, "Nhà bếp")
    start(workspace, sorted_ones, "recategorise")
    assert categories(sorted_ones) == ["Sân cỏ", "Nhà bếp", "Nhà bếp"]


def test_a_tables_column_can_be_the_right_answers(workspace, create, texts):
    rows = [
        f'{n},{name[:4]},"{text.replace(chr(34), "")}"\n' for n, (name, text) in enumerate(list(texts.items())[:26])
    ]
    collection = add(workspace, create(), {"bảng.csv": "số,mục,tin\n" + "".join(rows)})
    assert comparisons.label_sources(collection) == ["mục"]
    start(workspace, collection, "compare", k=2, labels="mục")
    comparison, _ = comparisons.latest(collection)
    assert comparison.trials[0].scores.agreement.confusion in ([[13, 0], [0, 13]], [[0, 13], [13, 0]])
