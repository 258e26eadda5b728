"""Collections as users keep and correct them, one folder and SQLite database each. All of the product's SQL is here.

From the bottom up: database/, queries/, editing/ and adding/; then the features that use them all, such as review.py
and erasing.py; and running/, which carries out the jobs. store.py opens a collection.
"""
