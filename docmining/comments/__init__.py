"""Comments as sets of clauses: which topics they raise, and which of those they blame.

An aspect is a subject that people often judge, such as price, with its words in corpora/aspects.txt. A topic is what
one collection's comments raise: an aspect, or a subject that no list has. A tone is praise, blame or neither.
"""
