"""Category models: built in, from keywords, from examples or from a grouping, all in one format."""

from docmining.categories.applying import categorise, categorise_corpus
from docmining.categories.loading import built_in_model, keyword_model, load_model
from docmining.categories.model import Model
from docmining.categories.model_file import Confusion, Validation
from docmining.categories.training import train, train_on

__all__ = [
    "Confusion",
    "Model",
    "Validation",
    "built_in_model",
    "categorise",
    "categorise_corpus",
    "keyword_model",
    "load_model",
    "train",
    "train_on",
]
