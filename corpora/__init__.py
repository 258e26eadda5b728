"""Word lists and sample documents, installed as docmining.corpora."""
