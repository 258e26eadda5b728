"""Style sheets and scripts, installed as docmining.static."""
