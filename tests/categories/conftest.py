import pytest

from docmining.categories import train


@pytest.fixture(scope="session")
def chosen(topics):
    """Return the texts and labels of a slice of each of some topics."""

    def choose(part, names=tuple(topics)):
        pairs = [(text, name) for name in names for text in topics[name][part]]
        return [text for text, _ in pairs], [name for _, name in pairs]

    return choose


@pytest.fixture(scope="session")
def model(chosen):
    return train(*chosen(slice(5)))


@pytest.fixture(scope="session")
def unseen(chosen):
    return chosen(slice(5, None))
