"""Invented labelled sentences in which "zorped" states a relation and "blicked" does not."""

import random

from tests.markup import marked_json

PEOPLE = ["Ada Park", "Ben Okoro", "Carla Diaz", "Dev Rao", "Eva Lind", "Finn Berg", "Gus Hale"]
FIRMS = ["Norvik", "Altura", "Brixa", "Corvane", "Dunmore", "Elkin"]
ENDINGS = ["in May", "last year", "again", "at last", "on Monday", "quietly", "twice", "today"]


def toy_json(count, seed=0, **fields):
    rng = random.Random(seed)
    rows = []
    for number in range(count):
        verb = ("zorped", "blicked")[number % 2]
        person, firm, ending = map(rng.choice, (PEOPLE, FIRMS, ENDINGS))
        markup = f"[{person}:PERSON] {verb} [{firm}:ORG] {ending}."
        label = "zorp" if verb == "zorped" else None
        rows.append(marked_json(markup, [(0, 1, label)], id=f"toy-{number}", **fields))
    return rows
