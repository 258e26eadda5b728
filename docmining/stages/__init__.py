"""The steps from documents to groups, and from one arrangement of the groups to the next.

texts and encoded make the vectors. grouping, arranging and naming make the first groups. editing, placing, learning
and schemes change them, and tagging and the topic_ modules do the same for comments. view works out what is shown.
"""
