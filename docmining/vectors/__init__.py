"""From texts to numbers: word ids, sparse TF-IDF, the topic space, duplicates and the map."""
