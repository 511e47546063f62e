"""The template matches the source, and every catalogue translates all of the template.

If one of these fails, run `python scripts/translations.py`, and translate what it lists.
"""

from collections import defaultdict

import pytest
from babel.messages import extract, pofile

from tictactoe_bot.locales import LANGUAGE_NAMES, LOCALES

TRANSLATED_CODES = [code for code in LANGUAGE_NAMES if code != "en"]


def read_file(filename):
    """Read the template or a catalogue as it is on disk, broken translations included."""
    with (LOCALES / filename).open("rb") as file:
        return pofile.read_po(file)


def messages_in(catalogue):
    """Return a catalogue's messages by id, without its header."""
    return {message.id: message for message in catalogue if message.id}


def as_one_line(notes):
    """Join the lines of a message's notes, which the template wraps in its own places."""
    return " ".join(" ".join(notes).split())


@pytest.fixture(scope="module")
def template():
    return messages_in(read_file("messages.pot"))


@pytest.fixture(scope="module")
def notes_in_source():
    """The lines of the notes for translators, for the id of every message in the source."""
    notes_by_id = defaultdict(list)
    extracted = extract.extract_from_dir(LOCALES.parent, comment_tags=["Translators:"])
    for _filename, _line_number, message_id, notes, _context in extracted:
        known_notes = notes_by_id[message_id]
        known_notes.extend(note for note in notes if note not in known_notes)
    return dict(notes_by_id)


def test_the_template_has_exactly_the_messages_in_the_source(template, notes_in_source):
    assert set(template) == set(notes_in_source)


def test_the_template_has_the_notes_for_translators_in_the_source(template, notes_in_source):
    in_template = {
        message.id: as_one_line(message.auto_comments)
        for message in template.values()
        if message.auto_comments
    }
    in_source = {
        message_id: as_one_line(notes) for message_id, notes in notes_in_source.items() if notes
    }
    assert in_template == in_source


@pytest.mark.parametrize("code", TRANSLATED_CODES)
def test_a_catalogue_has_exactly_the_messages_in_the_template(code, template):
    assert set(messages_in(read_file(f"{code}.po"))) == set(template)


@pytest.mark.parametrize("code", TRANSLATED_CODES)
def test_a_catalogue_translates_every_message_in_every_plural_form(code):
    catalogue = read_file(f"{code}.po")
    untranslated = []
    for message in messages_in(catalogue).values():
        forms = message.string if message.pluralizable else [message.string]
        forms_needed = catalogue.num_plurals if message.pluralizable else 1
        filled_in = [form for form in forms if form.strip()]
        # A translation that is marked as fuzzy is not compiled, so it comes out in English.
        if len(filled_in) != forms_needed or message.fuzzy:
            untranslated.append(message.id)
    assert untranslated == []
