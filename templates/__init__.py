"""Page templates, installed as docmining.templates."""
