"""Work for a spawned process, in a module that is quick to import."""

import os


def shout_or_die(shard):
    if any(record.text == "poison" for record in shard):
        os._exit(1)
    return [record.text.upper() for record in shard]
