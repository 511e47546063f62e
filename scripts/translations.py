"""Brings the catalogues in line with the source, and lists what is not translated yet.

Run it from the project's folder: `python scripts/translations.py`. It exits 1 if anything is.
"""

from pathlib import Path

from babel.messages import Catalog, extract, pofile

PACKAGE = Path(__file__).parents[1] / "bot"
STYLE = {"width": 0, "no_location": True, "omit_header": True, "ignore_obsolete": True}


def template() -> Catalog:
    """Return every English text in the source, with its notes for translators."""
    found = Catalog()
    for _, _, text, notes, _ in extract.extract_from_dir(PACKAGE, comment_tags=["Translators:"]):
        found.add(text, auto_comments=notes)
    return found


def main() -> int:
    """Rewrite the template and each catalogue, and return the exit status."""
    english, missing = template(), {}
    with (PACKAGE / "locales/messages.pot").open("wb") as file:
        pofile.write_po(file, english, **STYLE)
    for path in sorted(PACKAGE.glob("locales/*.po")):
        with path.open("rb") as file:
            catalogue = pofile.read_po(file)
        catalogue.update(english, no_fuzzy_matching=True, update_creation_date=False)
        for message in list(catalogue)[1:]:
            message.auto_comments, message.flags = [], set()
            if not all(message.string if message.pluralizable else [message.string]):
                missing.setdefault(message.id, []).append(path.stem)
        header = path.read_bytes().partition(b"\n\n")[0]  # Babel's own has placeholders
        with path.open("wb") as file:
            file.write(header + b"\n\n")
            pofile.write_po(file, catalogue, **STYLE)
    for text, codes in missing.items():
        print(f"{text!r} is missing in: {' '.join(codes)}")
    return int(bool(missing))


if __name__ == "__main__":
    raise SystemExit(main())
