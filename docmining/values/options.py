"""The choices that a user has in how documents are grouped."""

METHODS = ("kmeans", "agnes", "kmedoids", "diana", "birch", "cure", "sequential", "dbscan", "em", "som")
LINKAGES = ("average", "ward", "single", "complete", "weighted", "centroid", "median")
SPACES = ("topics", "tfidf")
SEMANTIC_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
