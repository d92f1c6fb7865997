"""An invented corpus, and a pipeline that annotates it in no time."""

import random

import spacy

PEOPLE = [f"{a} {b}" for a in ("Ada", "Bo", "Eva", "Ivo", "Una") for b in ("Park", "Lind", "Berg")]
FIRMS = [f"{a}{b}" for a in ("Nor", "Tar", "Hol", "Ves") for b in ("vik", "mark", "dal", "tek")]
WORDINGS = ["{p} founded {f}.", "{p} works for {f}.", "{f} hired {p}.", "{p} sued {f}."]


def documents(count, seed=0, sentences=3):
    rng = random.Random(seed)

    def sentence():
        return rng.choice(WORDINGS).format(p=rng.choice(PEOPLE), f=rng.choice(FIRMS))

    return [
        {"id": f"{seed}-{i}", "text": " ".join(sentence() for _ in range(sentences))}
        for i in range(count)
    ]


def save_pipeline(folder, people=PEOPLE):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"label": "PERSON", "pattern": name} for name in people]
        + [{"label": "ORG", "pattern": name} for name in FIRMS]
    )
    nlp.to_disk(folder)
    return str(folder)


def cluster_named(run, name):
    (cluster,) = [cluster for cluster in run.clusters() if cluster.name == name]
    return cluster


def facts(records):
    """(head, label, tail) for each relation of these output records."""

    def text_of(record, position):
        entity = record["entities"][position]
        return record["text"][entity["start"] : entity["end"]]

    return [
        (text_of(record, r["head"]), r["label"], text_of(record, r["tail"]))
        for record in records
        for r in record["relations"]
    ]
