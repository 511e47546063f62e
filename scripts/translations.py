"""Updates the template and the catalogues from the source, and lists what is not translated.

Run it from the project's folder: `python scripts/translations.py`. It exits with 1 if any
translation is missing.
"""

from collections import defaultdict
from pathlib import Path

from babel.messages import Catalog, Message, extract, pofile

PACKAGE = Path(__file__).parents[1] / "bot"
LOCALES = PACKAGE / "locales"
WRITE_OPTIONS = {"width": 0, "no_location": True, "omit_header": True, "ignore_obsolete": True}


def extract_template() -> Catalog:
    """Return every English message in the source, with its notes for translators."""
    template = Catalog()
    extracted = extract.extract_from_dir(PACKAGE, comment_tags=["Translators:"])
    for _filename, _line_number, message_id, notes, _context in extracted:
        template.add(message_id, auto_comments=notes)
    return template


def messages_in(catalogue: Catalog) -> list[Message]:
    """Return a catalogue's messages without its header, which Babel lists as one with no id."""
    return [message for message in catalogue if message.id]


def update_catalogue(path: Path, template: Catalog) -> Catalog:
    """Rewrite a .po file to hold exactly the template's messages, and return its catalogue."""
    with path.open("rb") as file:
        catalogue = pofile.read_po(file)
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    for message in messages_in(catalogue):
        # Only the template keeps the notes and the flags.
        message.auto_comments = []
        message.flags = set()
    # Keep the file's header as it is: the one that Babel would write is full of placeholders.
    header = path.read_bytes().partition(b"\n\n")[0]
    with path.open("wb") as file:
        file.write(header + b"\n\n")
        pofile.write_po(file, catalogue, **WRITE_OPTIONS)
    return catalogue


def is_translated(message: Message) -> bool:
    """Return whether a message has a translation, in each of its plural forms if it has any."""
    if message.pluralizable:
        return all(message.string)
    return bool(message.string)


def main() -> int:
    """Rewrite the template and each catalogue, list what is missing, and return the exit status."""
    template = extract_template()
    with (LOCALES / "messages.pot").open("wb") as file:
        pofile.write_po(file, template, **WRITE_OPTIONS)

    missing_in = defaultdict(list)  # for each message's id, the codes of the languages that lack it
    for path in sorted(LOCALES.glob("*.po")):
        catalogue = update_catalogue(path, template)
        for message in messages_in(catalogue):
            if not is_translated(message):
                missing_in[message.id].append(path.stem)

    for message_id, codes in missing_in.items():
        print(f"{message_id!r} is missing in: {' '.join(codes)}")
    return 1 if missing_in else 0


if __name__ == "__main__":
    raise SystemExit(main())
