"""stylo-read"""

from stylotools.cli.options import Inputs, Outputs, filter_options, input_options
from stylotools.cli.process import command, run


@command("stylo-read", "stylo-read known/ > known.jsonl", "stylo-read --format text < letter.txt")
@input_options
@filter_options
def read(inputs: Inputs, outputs: Outputs) -> int:
    """Turn files and folders into document records.

    Under a folder, a file's first sub-folder names its author. Every other command reads its inputs this way too.
    """
    from stylotools.stream.records import map_documents

    return outputs.run(lambda record: [map_documents(dict, record)], inputs.items())


def main() -> None:
    run(read)
