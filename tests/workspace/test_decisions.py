"""Random edits, answers, names, regroupings, cuts, undos and restarts, against a model of the user's decisions."""

import shutil
import tempfile
from contextlib import ExitStack, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from importlib.resources import files

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from workspace.driving import add, start, work

from docmining.errors import ConflictError, DocminingError
from docmining.language.wordlists import as_term
from docmining.values.arrangement import UNGROUPED
from docmining.workspace import erasing, review
from docmining.workspace.database import jobs
from docmining.workspace.database.snapshot import snapshot
from docmining.workspace.editing import edits, history
from docmining.workspace.queries.group_lists import (
    current_run,
    every_group,
    fewer_and_more,
    parents,
    shown_groups,
    tree,
)
from docmining.workspace.store import Workspace

SAMPLES = [path.read_text("utf-8") for path in sorted((files("docmining.corpora") / "samples").iterdir(), key=str)]
NAMES = st.sampled_from(["Sức khỏe", "sức khoẻ", "Pin", "Giá", "Bóng đá", "Ngân hàng"])
ANY = st.randoms(use_true_random=False)


@dataclass
class Decided:
    names: dict = field(default_factory=dict)  # by group
    places: dict = field(default_factory=dict)  # the group of each document that was placed by hand
    shaped: set = field(default_factory=set)  # the groups that were merged or split

    def forget(self, group):
        self.names.pop(group, None)
        self.shaped.discard(group)


class Editing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.opened = tempfile.mkdtemp(), ExitStack()
        self.workspace = Workspace(self.folder)
        self.opened.enter_context(self.workspace.held())
        self.collection = self.opened.enter_context(self.workspace.create())
        self.unused = SAMPLES[:65:5]
        add(self.workspace, self.collection, texts=[text for text in SAMPLES[:65] if text not in self.unused], k=2)
        assert parents(self.collection)
        self.decided, self.past = Decided(), []

    def teardown(self):
        self.opened.close()
        shutil.rmtree(self.folder)

    def groups(self):
        now = snapshot(self.collection)
        return dict(zip(now.ids.tolist(), now.groups.tolist(), strict=True))

    def titles(self):
        return {id: group.title for id, group in shown_groups(self.collection).items()}

    def edit(self, change, *details):
        """Return whether it was accepted. A refusal must change nothing."""
        before, is_erasing = (self.groups(), self.titles()), bool(jobs.unfinished(self.collection))
        try:
            change(self.collection, *details)
        except DocminingError:
            assert (self.groups(), self.titles()) == before
            return False
        if not is_erasing and change not in (edits.rename_group, edits.merge, edits.split, edits.delete_group):
            used = {self.groups().get(id) for id in self.decided.places} & set(self.decided.places.values())
            kept = (used | self.decided.shaped) & before[1].keys()
            assert {id: self.titles().get(id) for id in kept} == {id: before[1][id] for id in kept}
        self.past.append((deepcopy(self.decided), *before, snapshot(self.collection).ids.tolist()))
        return True

    @precondition(titles)
    @rule(chance=ANY, name=NAMES)
    def rename(self, chance, name):
        group = chance.choice(list(self.titles()))
        is_free = all(as_term(title) != as_term(name) for id, title in self.titles().items() if id != group)
        assert self.edit(edits.rename_group, group, name) == is_free
        if is_free:
            self.decided.names[group] = name

    @rule(chance=ANY)
    def move(self, chance):
        documents = chance.sample(list(self.groups()), chance.randint(1, 3))
        target = chance.choice([*self.titles(), UNGROUPED, None])
        assert self.edit(edits.move, documents, target)
        self.decided.places |= dict.fromkeys(documents, target or self.groups()[documents[0]])

    @rule(chance=ANY, name=st.none() | NAMES)
    def answer(self, chance, name):
        before, titles = self.groups(), self.titles()
        for question in review.questions(self.collection, 1):
            assert question.document not in self.decided.places
            choice = None if name or not titles else chance.choice(list(titles))
            assert self.edit(review.answer, question.document, choice, name or "Khác")
            self.decided.places[question.document] = group = self.groups()[question.document]
            assert self.groups() == before | {question.document: group}
            assert group == choice or as_term(self.titles()[group]) == as_term(name or "Khác")
            if choice is None:
                self.decided.names[group] = self.titles()[group]

    @rule(names=st.lists(NAMES, min_size=1, max_size=2))
    def give_names(self, names):
        before = self.groups()
        assert self.edit(review.start, names)
        named = {id: title for id, title in self.titles().items() if as_term(title) in map(as_term, names)}
        assert len(named) == len(set(map(as_term, names)))
        assert all(group == before[id] or group in named for id, group in self.groups().items())
        assert all(self.groups()[id] == group for id, group in before.items() if group in self.decided.shaped)
        self.decided.names |= named

    @precondition(titles)
    @rule(chance=ANY)
    def delete(self, chance):
        empty = sorted(self.titles().keys() - set(self.groups().values()))
        group = chance.choice(empty or list(self.titles()))
        assert self.edit(edits.delete_group, group) == bool(empty)
        if empty:
            self.decided.forget(group)

    @precondition(lambda self: len(self.titles()) > 1)
    @rule(chance=ANY)
    def merge(self, chance):
        target, source = chance.sample(list(self.titles()), 2)
        wanted = {id: target if group == source else group for id, group in self.groups().items()}
        assert self.edit(edits.merge, [target, source])
        assert self.groups() == wanted
        self.decided.shaped.add(target)
        self.decided.places = {id: wanted[id] for id in self.decided.places if id in wanted}
        if source in self.decided.names:
            self.decided.names.setdefault(target, self.decided.names[source])
        self.decided.forget(source)

    @precondition(titles)
    @rule(chance=ANY)
    def split(self, chance):
        before, group = self.groups(), chance.choice(list(self.titles()))
        if self.edit(edits.split, group):
            after = self.groups()
            assert all(after[id] == was for id, was in before.items() if was != group)
            parts = {after[id] for id, was in before.items() if was == group}
            assert len(parts) == 2
            self.decided.shaped |= parts
            self.decided.places = {id: after[id] for id in self.decided.places if id in after}

    @precondition(lambda self: parents(self.collection))
    @rule(chance=ANY, name=NAMES)
    def work_on_a_subgroup(self, chance, name):
        subgroup, group = chance.choice(list(parents(self.collection).items()))
        document, other = chance.choice(list(self.groups())), chance.choice(list(parents(self.collection)))
        change, *details = chance.choice(
            [
                (edits.rename_group, subgroup, name),
                (edits.move, [document], subgroup),
                (edits.merge, [subgroup, other]),
                (edits.promote, subgroup),
            ]
        )
        if self.edit(change, *details):
            after = self.groups()
            self.decided.places = {id: after[id] for id in self.decided.places if id in after}
            self.decided.places |= {document: group} if change is edits.move else {}
            self.decided.shaped |= {subgroup, group} if change is edits.promote else set()

    @rule(chance=ANY)
    def follow(self, chance):
        before, flows = self.groups(), review.flows(self.collection)
        keys = [key for key in flows if chance.random() < 0.7]
        assert self.edit(review.follow, (), keys) == bool(keys)
        shown = {id: flows[key].target for key in keys for id in flows[key].documents}
        assert self.groups() == before | {id: to for id, to in shown.items() if to in (UNGROUPED, *self.titles())}
        if len(keys) == len(flows):
            assert not {flow.source for flow in flows.values() if flow.empties} & set(self.groups().values())
        assert not keys or not self.edit(review.follow, (), keys)  # that preview is out of date

    @rule(k=st.none() | st.integers(1, 7), method=st.sampled_from(["kmeans", "agnes"]))
    def regroup(self, k, method):
        self.group_again("regroup", k, method)
        if method == "agnes":
            assert (tree(self.collection).leaves >= 0).all()

    @precondition(lambda self: current_run(self.collection).has_tree)
    @rule(k=st.integers(1, 9))
    def cut(self, k):
        leaves = tree(self.collection).leaves.tolist()
        self.group_again("cut", k, "agnes")
        assert tree(self.collection).leaves.tolist() == leaves

    @rule(which=st.integers(0, 1))
    def ask_for_fewer_or_more(self, which):
        if k := fewer_and_more(self.collection)[which]:
            self.group_again("regroup", k, "kmeans")

    def group_again(self, kind, k, method):
        """There are k groups, or a note says why not."""
        before = self.groups()
        assert self.edit(lambda collection: start(self.workspace, collection, kind, k=k, method=method))
        for group in self.decided.shaped:
            assert all((after == group) == (before[id] == group) for id, after in self.groups().items())
        notes = [note.code for note in current_run(self.collection).notes]
        assert (k in (None, len(self.titles()))) != ("other_group_count" in notes)

    @precondition(lambda self: self.unused)
    @rule()
    def add(self):
        before, edit_count = self.groups(), history.count_edits(self.collection)
        self.edit(lambda collection: add(self.workspace, collection, texts=[self.unused.pop()]))
        if history.count_edits(self.collection) == edit_count:  # there were groups to join
            self.past.pop()
            assert before.items() < self.groups().items()

    @precondition(lambda self: len(self.groups()) > 12)
    @rule(chance=ANY, is_erased=st.booleans())
    def remove(self, chance, is_erased):
        wanted = self.groups()
        erasing.remove(self.collection, [document := chance.choice(list(wanted))])
        if is_erased:
            work(self.workspace, self.collection)
        del wanted[document]
        assert self.groups() == wanted

    @precondition(lambda self: self.past)
    @rule()
    def undo(self):
        history.undo(self.collection)
        self.decided, groups, titles, documents = self.past.pop()
        now = self.groups()
        if groups is not None:
            assert all(now[id] == group for id, group in groups.items() if id in now)
            assert set(now.values()) <= {*titles, UNGROUPED}
            assert self.titles() == titles or list(now) != documents

    @precondition(lambda self: len(self.past) > 1)
    @rule(chance=ANY)
    def undo_an_earlier_edit(self, chance):
        """It is refused, or else what was decided afterwards still holds."""
        at = chance.randrange(len(self.past) - 1)
        states = [decided for decided, *_ in self.past] + [self.decided]
        before, after = states[at], deepcopy(states[at + 1])
        with suppress(ConflictError):
            history.undo(self.collection, history.edits(self.collection)[-1 - at].id)
            for later in states[at + 1 :]:
                later.shaped -= after.shaped - before.shaped
                for part in "names", "places":
                    old, new, values = (getattr(state, part) for state in (before, after, later))
                    for key in {*old, *new}:
                        if old.get(key) != new.get(key) and (part == "places" or new.get(key) == values.get(key)):
                            values.pop(key, None)
            self.past[at:] = [(decided, None, None, None) for decided, *_ in self.past[at + 1 :]]

    @rule()
    def restart(self):
        before = self.groups(), self.titles()
        self.opened.close()
        self.workspace = Workspace(shutil.move(self.folder, f"{self.folder}-"))  # so that nothing is remembered
        self.folder = str(self.workspace.folder)
        self.opened.enter_context(self.workspace.held())
        self.collection = self.opened.enter_context(self.workspace.open(self.collection.id))
        assert (self.groups(), self.titles()) == before

    @invariant()
    def decisions_hold(self):
        groups, titles = self.groups(), self.titles()
        assert all(groups[id] == group for id, group in self.decided.places.items() if id in groups)
        assert {id: titles.get(id) for id in self.decided.names} == self.decided.names
        assert history.count_edits(self.collection) == len(self.past)

    @invariant()
    def groups_are_sound(self):
        shown, above = every_group(self.collection), parents(self.collection)
        nodes = snapshot(self.collection).arrangement.nodes
        assert all(group.title and (group.size or nodes[id].is_users) for id, group in shown.items())
        assert set(self.groups().values()) - {UNGROUPED} <= set(self.titles())
        assert len({(above.get(id), as_term(group.title)) for id, group in shown.items()}) == len(shown)


TestEditing = Editing.TestCase
# Shrinking a failure takes minutes, as each try groups the documents again.
TestEditing.settings = settings(max_examples=25, stateful_step_count=25, phases=[Phase.generate])
