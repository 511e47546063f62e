"""Builds every screen that the bot can show, with the longest values that it can hold."""

from itertools import product
from random import Random

from tests.core.reference import drawn_small_board
from tests.locales.channel_screens import channel_screens
from tests.locales.cup_screens import cup_screens
from tictactoe_bot.chat.views import personal, phrases, standings
from tictactoe_bot.chat.views.board import board_view
from tictactoe_bot.chat.views.faces import EMOJI_NAMES, Appearance
from tictactoe_bot.chat.views.moderation import (
    bans_view,
    ended_lines,
    remove_question,
    removed_view,
)
from tictactoe_bot.chat.views.notices import accepted_view, moved_view, ping_text, resign_question
from tictactoe_bot.chat.views.puzzle import PuzzleScreen, share_view
from tictactoe_bot.chat.views.review import review_view
from tictactoe_bot.chat.views.settings import (
    not_reset_view,
    on_or_off,
    reset_question,
    reset_view,
    settings_view,
)
from tictactoe_bot.core.levels import LEVELS
from tictactoe_bot.core.modes import MODES, VARIANT_OF, new_board
from tictactoe_bot.core.puzzle import Puzzle, Verdict, judge
from tictactoe_bot.core.review import Review, Slip, SlipReason, review
from tictactoe_bot.game.clock import GameClock
from tictactoe_bot.game.ending import Ending, Reason, Remark
from tictactoe_bot.game.game import Game, Series
from tictactoe_bot.game.message import BoardMessage
from tictactoe_bot.game.ratings import Record
from tictactoe_bot.game.refusals import Refused, Why
from tictactoe_bot.game.seats import COMPUTER, FORGOTTEN, OPEN, Seats
from tictactoe_bot.game.settings import ServerSettings, TimeLimits
from tictactoe_bot.locales import language
from tictactoe_bot.locales.names import SUBCOMMANDS
from tictactoe_bot.service.leaderboard import Leaderboard
from tictactoe_bot.service.members import Stats
from tictactoe_bot.service.puzzles import PuzzleState, puzzles
from tictactoe_bot.store.leaderboards import Entry
from tictactoe_bot.store.puzzles import Progress

LONG_ID = 2**63 - 1  # the longest that an id can be
LONG_COUNT = 99999
LONG_TIME = 2 * 10**12
LONG_EMOJI = f"<a:{'e' * 32}:{LONG_ID}>"
APPEARANCE = Appearance(dict.fromkeys(EMOJI_NAMES, LONG_EMOJI))
AGAINST_COMPUTER = Seats(LONG_ID, COMPUTER, challenger=1, level="easy")
AGAINST_FORGOTTEN = Seats(LONG_ID, FORGOTTEN, challenger=1)


def games(code):
    """Yield a game in every state that has text of its own, in each mode."""
    message = BoardMessage(
        first_game_id=1,
        guild_id=LONG_ID,
        channel_id=LONG_ID,
        locale=code,
        bot_in_channel=True,
        may_attach=True,
        id=LONG_ID,
    )
    clock = GameClock(per_invite=0, per_move=0, deadline=LONG_TIME)
    seats = Seats(LONG_ID, LONG_ID - 1, challenger=1)
    for mode in MODES:
        game = Game(id=1, mode=mode, seats=seats, clock=clock, message=message)
        moves = _moves_to_the_end(mode)
        yield from _open_games(game, moves)
        yield from _games_with_no_result(game)
        yield from _finished_games(game, moves)


def _moves_to_the_end(mode):
    """Return the moves of a random whole game, which is the same on every call."""
    board = new_board(mode)
    moves = []
    rng = Random(2)
    while not board.is_over():
        moves.append(rng.choice(board.legal_moves()))
        board.move(board.turn, moves[-1])
    return tuple(moves)


def _open_games(game, moves):
    for count in range(len(moves)):
        yield game._replace(moves=moves[:count])
    yield game._replace(moves=moves[:2]).with_clock(warned=True)
    picked_board = 0 if game.mode == "ultimate" else None
    yield game._replace(seats=Seats(LONG_ID, OPEN, challenger=1), picked_board=picked_board)
    yield game._replace(seats=AGAINST_COMPUTER)
    yield game._replace(seats=AGAINST_COMPUTER, moves=moves[:1])
    yield game._replace(seats=Seats(OPEN, LONG_ID, challenger=2), clock=game.clock.at_pace("daily"))
    accepted_early = Seats(LONG_ID, 2, challenger=1, accepted_at=1)
    yield game._replace(seats=accepted_early, clock=game.clock.at_pace("blitz"))
    yield game._replace(moves=moves[:2]).with_clock(reminded=True)
    # With an id other than its message's first, a game is a rematch.
    yield game._replace(id=2, variant=VARIANT_OF.get(game.mode))
    yield game._replace(id=2, series=Series(previous_id=1))
    yield game._replace(mode="vanishing", moves=(0, 1, 2, 4, 3, 5, 7, 6) * 7)  # close to a tie
    yield game._replace(mode="ultimate", moves=tuple(drawn_small_board()))


def _games_with_no_result(game):
    yield game.ended(Reason.LAPSED, now=0)
    yield game._replace(id=2).ended(Reason.LAPSED, now=0)
    for remark in Remark:
        yield game.ended(Reason.VOID, now=0, remark=remark)
    yield game._replace(seats=AGAINST_FORGOTTEN).ended(Reason.DECLINED, now=0)
    yield game.ended(Reason.DECLINED, now=0)
    yield game.ended(Reason.WITHDRAWN, now=0)


def _finished_games(game, moves):
    tied_again = game._replace(moves=moves[:2], series=Series(tie_run=1, called_off=True))
    yield tied_again.ended(Reason.TIE, now=0)
    yield tied_again._replace(seats=AGAINST_COMPUTER).ended(Reason.TIE, now=0)
    played_out = game._replace(moves=moves)
    for remark, winner in product((*Remark, None), (0, 1)):
        ending = Ending(Reason.LINE, at=0, winner=winner, remark=remark)
        yield played_out._replace(seats=AGAINST_COMPUTER, ending=ending)
    yield played_out._replace(ending=_rated_ending(Reason.LINE, change=0))
    computer_as_x = Seats(COMPUTER, LONG_ID, challenger=2, level="master")
    for reason in Reason:
        played = moves if reason in (Reason.LINE, Reason.TIE) else moves[:-1]
        ending = _rated_ending(reason, change=100)
        yield game._replace(id=LONG_ID, moves=played, ending=ending, series=Series(offer=1))
        yield game._replace(seats=computer_as_x, moves=played).ended(reason, now=0, winner=1)
    yield played_out._replace(id=2, seats=AGAINST_FORGOTTEN).ended(Reason.TIE, now=0)


def _rated_ending(reason, change):
    """Return an ending in which X gains `change` and O loses as much."""
    return Ending(
        reason,
        at=0,
        winner=0 if reason is Reason.TIE else 1,
        x_rating=1000,
        x_change=change,
        o_rating=1000,
        o_change=-change,
    )


def screens(code):
    """Yield every screen in one language. Each is a layout, or a string for a plain message."""
    reader = language(code)
    all_games = list(games(code))
    new_game = all_games[0]
    settings = _longest_settings(code)
    for game in all_games:
        yield board_view(game._replace(settings=settings), APPEARANCE)
        yield ping_text(game._replace(settings=settings), LONG_ID)
        if game.ending and game.moves:
            yield from _made_up_reviews(game, reader)
    yield accepted_view(new_game._replace(settings=settings))
    yield moved_view(new_game._replace(settings=settings))
    yield resign_question(new_game, reader)
    yield from _real_reviews(new_game, reader)
    yield from _puzzle_screens(settings, reader)
    yield from _moderation_screens(all_games, reader)
    yield from _refusals(new_game, reader)
    yield from _standings_screens(reader)
    yield from _lists_of_games(all_games, reader)
    yield from _other_personal_screens(reader)
    yield from _settings_screens(settings, reader)
    yield from cup_screens(new_game._replace(settings=settings), APPEARANCE, reader)
    yield from channel_screens(settings, APPEARANCE, reader)


def _longest_settings(code):
    return ServerSettings(
        move_seconds=86400,
        invite_seconds=15,
        mode="five",
        level="hard",
        games_per_channel=100,
        language=code,
        x_mark=LONG_EMOJI,
        o_mark=LONG_EMOJI.replace("e", "f"),
        colour=0,
        channel=LONG_ID,
        champion_role=LONG_ID,
    )


def _made_up_reviews(game, reader):
    """Yield reviews of a game in which every move is a slip, and in which none is."""
    reasons = [reason for reason in SlipReason if reason is not SlipReason.OPEN_LINE]
    slips = tuple(
        Slip(index + 1, player=1, square=0, better=1, reason=reasons[index % len(reasons)], reply=2)
        for index in range(len(game.moves))
    )
    all_slips = Review(
        exact=False, decider=slips[-1], missed=slips[:1], slips=slips, already_lost=()
    )
    for slip in slips[:6]:
        may_attach = slip.number % 2 == 0
        yield review_view(game, all_slips, slip.number, reader, may_attach, APPEARANCE)
    yield review_view(game, all_slips, None, reader, may_attach=True, appearance=APPEARANCE)
    # A review names its deciding slip only if the player who made it lost.
    lost_by_x = game._replace(ending=game.ending._replace(winner=2))
    yield review_view(lost_by_x, all_slips, None, reader, may_attach=True, appearance=APPEARANCE)
    for exact in (False, True):
        no_slips = Review(exact=exact, decider=None, missed=(), slips=(), already_lost=())
        yield review_view(game, no_slips, 1, reader, may_attach=True, appearance=APPEARANCE)


def _real_reviews(new_game, reader):
    """Yield each step of the engine's reviews of three classic games."""
    for moves in (0, 4, 1, 8, 3, 2, 6), (0, 1, 2, 4), (0, 1, 4, 8, 3, 2, 6):
        game = new_game._replace(moves=moves).ended(Reason.LINE, now=0, winner=1)
        analysis = review("classic", moves)
        for number in range(len(moves) + 1):
            yield review_view(
                game, analysis, number, reader, may_attach=True, appearance=APPEARANCE
            )


def _puzzle_screens(settings, reader):
    progress = Progress(LONG_ID, 30_000, misses=99)
    for puzzle in puzzles()[:6]:
        state = PuzzleState(puzzle, progress, streak=999, settings=settings)
        screen = PuzzleScreen(state, reader, may_attach=True)
        yield screen.playing(APPEARANCE)
        yield screen.playing(APPEARANCE, picked_board=0)
        yield share_view(state, reader)
        for square in puzzle.board().legal_moves()[:5]:
            yield screen.wrong_move(APPEARANCE, square, judge(puzzle, (), square))
        begun = state._replace(progress=progress._replace(moves=(0, 1)))
        yield PuzzleScreen(begun, reader, may_attach=True).playing(APPEARANCE)
        solved = state._replace(progress=progress._replace(solved=True))
        yield PuzzleScreen(solved, reader, may_attach=False).playing(APPEARANCE)
    one_square_left = state._replace(puzzle=Puzzle("classic", 1, (0, 4, 1, 2, 6, 3, 5, 7)))
    screen = PuzzleScreen(one_square_left, reader, may_attach=True)
    yield screen.wrong_move(APPEARANCE, 8, Verdict(is_correct=False, answer=None, too_slow=True))


def _moderation_screens(all_games, reader):
    yield "\n".join(ended_lines(99, all_games, reader))
    yield bans_view([LONG_ID] * 999, reader)
    yield remove_question(LONG_ID, reader)
    yield removed_view(LONG_ID, reader)


def _refusals(game, reader):
    boards = [game.message] * 10
    values = {"limit": 10, "low": 1, "high": 9, "languages": 1}
    values |= {"permission": "", "role": f"<@&{LONG_ID}>", "channel": f"<#{LONG_ID}>"}
    for why in Why:
        refused = Refused(why, member=LONG_ID, when=LONG_ID, boards=boards, **values)
        yield phrases.refusal(refused, reader)


def _standings_screens(reader):
    """Yield the stats and each period's leaderboard, first empty and then full."""
    all_records = []
    for rated, mode in enumerate(MODES, 2):
        for level in ("", *LEVELS):
            record = Record(
                user_id=LONG_ID,
                guild_id=LONG_ID,
                mode=mode,
                level=level,
                wins=LONG_COUNT,
                losses=LONG_COUNT,
                ties=LONG_COUNT,
                streak=999,
                rated=rated,
            )
            all_records.append(record)
    for records in ([], all_records):
        count = len(records)
        stats = Stats(
            member=LONG_ID,
            records=records,
            head_to_head=(1, 2, 5),
            language=None,
            puzzle_streak=count,
            puzzles_solved=count,
            cups_won=count,
        )
        yield standings.stats_view(stats, LONG_ID, reader)
        for period in ("all", "month", "last-month"):
            leaderboard = _leaderboard(period, page=count, entry_count=min(count, 10))
            yield standings.leaderboard_view(leaderboard, reader)


def _leaderboard(period, page, entry_count):
    is_month = period != "all"
    entry = Entry(
        user_id=LONG_ID,
        rating=LONG_COUNT,
        wins=LONG_COUNT,
        losses=LONG_COUNT,
        ties=LONG_COUNT,
        gain=LONG_COUNT if is_month else None,
    )
    leaders = [(LONG_COUNT, entry)] * entry_count
    return Leaderboard(
        mode="five",
        period=period,
        page=page,
        leaders=leaders,
        more=True,
        caller=LONG_ID,
        own=leaders[0] if leaders else None,
        games_needed=3,
        language=None,
        ends_at=LONG_COUNT if is_month else None,
    )


def _lists_of_games(all_games, reader):
    """Yield the screens of /ttt board and /ttt games."""
    challenges = [
        all_games[0]._replace(id=number, seats=Seats(LONG_ID, number, challenger=1))
        for number in range(20)
    ]
    yield personal.which_game_question(LONG_ID, challenges, reader)
    recent = [
        all_games[-1]._replace(id=number).ended(Reason.LINE, LONG_TIME, winner=number % 3)
        for number in range(5)
    ]
    yield personal.games_view(LONG_ID, all_games[:50], recent, reader)
    yield personal.games_view(LONG_ID, [], [], reader)
    invited = challenges[1]._replace(seats=Seats(1, LONG_ID, challenger=1))
    not_answered = challenges[1]._replace(moves=(0,))
    yield personal.games_view(LONG_ID, [invited, not_answered], [], reader)


def _other_personal_screens(reader):
    command_ids = dict.fromkeys(["tictactoe", "ttt-settings", *SUBCOMMANDS], LONG_ID)
    can_use = personal.CanUse(leaderboard=True, moderation=True, settings=True, cups=True)
    yield personal.help_view(reader, command_ids, "https://a.example", can_use)
    for allowed in (False, True):
        yield personal.challenges_view(LONG_ID, allowed, reader)
    yield personal.forget_question(LONG_ID, reader)
    yield personal.forgotten_view(reader)


def _settings_screens(settings, reader):
    yield reset_question(LONG_ID, reader, changed_settings=False)
    yield reset_view(reader)
    yield not_reset_view(reader)
    yield on_or_off(True, reader)
    yield on_or_off(False, reader)
    yield settings_view(settings, TimeLimits(1, 2), reader)
    yield settings_view(ServerSettings(), TimeLimits(1, 2), reader)
