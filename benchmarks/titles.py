"""Print titles of groups and subgroups with sample members, for a judge who has not seen the method.

usage: python benchmarks/titles.py FOLDER [COUNT] [SEED]

FOLDER holds .jsonl.xz sets, whose lines have `draw`, `text` and perhaps a file's `name`. Each draw is one collection,
and is clustered with the default settings. COUNT titles (100) are drawn at random, as evenly over the sets as they
allow. The question for each is whether a clerk would accept it as the name of a folder with those members.
"""

import json
import lzma
import random
import sys
from collections import defaultdict
from itertools import chain, zip_longest
from pathlib import Path

import docmining

MEMBERS = 6
CHARACTERS = 220


def collections(path):
    draws = defaultdict(list)
    with lzma.open(path) as lines:
        for number, row in enumerate(map(json.loads, lines)):
            draws[row["draw"]].append(docmining.Document(f"{number} {row.get('name', '')}.txt", row["text"]))
    return draws.values()


def folders(documents):
    """Yield each group's and subgroup's path of titles, its siblings' titles and its documents."""
    result = docmining.cluster(documents)
    by_name = {document.name: document for document in documents}
    for group in result.groups:
        own = [one for one in result.documents if one.group == group.id]
        yield [group.title], others(result.groups, group), [by_name[one.name] for one in own]
        for part in group.subgroups:
            members = [by_name[one.name] for one in own if one.subgroup == part.id]
            yield [group.title, part.title], others(group.subgroups, part), members


def others(siblings, group):
    return [sibling.title for sibling in siblings if sibling is not group]


def main(folder, count="100", seed="0"):
    chance = random.Random(int(seed))
    sets = []
    for path in sorted(Path(folder).glob("*.jsonl.xz")):
        found = [(path.name.split(".")[0], *one) for documents in collections(path) for one in folders(documents)]
        sets.append(chance.sample(found, len(found)))
    drawn = [one for one in chain.from_iterable(zip_longest(*sets)) if one][: int(count)]
    for number, (name, titles, siblings, members) in enumerate(drawn, 1):
        print(f"\n{number}. {' > '.join(titles)}  [{name}, {len(members)} documents]")
        print(f"   beside: {' | '.join(siblings)}")
        for member in chance.sample(members, min(MEMBERS, len(members))):
            own_name = member.name.removesuffix(".txt").partition(" ")[2]
            print(f"   - {f'({own_name}) ' if own_name else ''}{' '.join(member.text.split())[:CHARACTERS]}")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
