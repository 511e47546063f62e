"""Checks a whole database against the rules. The tests and the soak share it.

A `game` or a `record` here is a row of the database, as a dict.
"""

from collections import Counter, defaultdict
from math import floor, isclose

from openskill.models import PlackettLuce

from tests import ties
from tests.databases import everything
from tictactoe_bot import new_board
from tictactoe_bot.core.modes import replay

RESULTS = ("line", "tie", "time", "resigned")  # the endings that count in the standings

# From "Ratings" in docs/playing.md.
POINTS_PER_MU = 40
STARTING_RATING = 1000
GAMES_TO_BE_RANKED = 5
MAX_GAIN_FROM_ONE_OPPONENT = 250


def moves_of(game):
    """Return the squares that were played, in order."""
    return [int(square) for square in game["moves"].split()]


def grid_of(game, moves=None):
    """Return the squares as a string of ".", "X" and "O", after this many moves or all of them.

    A square on which the game may not open is "-".
    """
    played = moves_of(game)[:moves]
    if game["mode"] == "vanishing" and game["variant"] and not played:
        return ".-.-.-.-."
    board = replay(game["mode"], played)
    return "".join(".XO"[content] for content in board.cells)


def audit(url):
    """Replay every game, then rebuild the standings from the results. Return the games."""
    tables = everything(url)
    games = tables["ttt_games"]
    records = tables["ttt_records"]
    finished = [game for game in games if game["ending"] in RESULTS]
    rated = [game for game in finished if game["x_change"] is not None]

    for game in games:
        check_rules(game)
    check_cursors(games, finished)
    check_totals(finished, records, tables["ttt_rivals"])
    check_monthly_gains(tables["ttt_months"], records)
    check_ratings(rated, records)
    check_rungs(tables["ttt_rungs"], records)
    return games


def check_rules(game):
    """Check that a game's moves were legal, and that its ending and winner follow from them."""
    board = new_board(game["variant"] or game["mode"])
    moves = moves_of(game)
    for square in moves:
        assert square in board.legal_moves(), game
        board.move(board.turn, square)
    ending = game["ending"]
    assert game["x_id"] != game["o_id"], game
    assert (ending == "line") == (board.is_win(1) or board.is_win(2)), game
    if game["mode"] in ties.MODES:
        check_tie(game, moves)
    else:  # a mode that a test has added
        assert (ending == "tie") == board.is_tie(), f"tests/ties.py has no rules for {game}"

    if ending in ("declined", "withdrawn", "lapsed"):
        assert len(moves) < 2, game
    if ending in ("line", "time", "resigned"):
        assert len(moves) >= 2 or game["arranged"], game

    if ending == "line":
        assert game["winner"] == board.outcome().winner, game
    elif ending == "time":
        assert game["winner"] == 3 - board.turn, game
    elif ending == "resigned":
        assert game["winner"] in (1, 2), game
    else:
        assert game["winner"] == 0, game


def check_tie(game, moves):
    """Check that a game ended as a tie exactly if the rules say so, without asking the product."""
    mode = game["mode"]
    waiting_player = 2 - len(moves) % 2
    if ties.is_tie(mode, moves):
        assert game["ending"] == "tie", f"this should be a tie: {game}"
    elif game["ending"] == "tie":  # then the player to move must have run out of time
        assert not ended_on_its_last_move(game), f"a tie too early: {game}"
        assert not ties.can_make_line(mode, moves, waiting_player), f"a tie too early: {game}"
    elif game["ending"] == "time":
        assert ties.can_make_line(mode, moves, waiting_player), f"this should be a tie: {game}"


def ended_on_its_last_move(game):
    """Return whether a game is known to have ended at the moment of a move, and so not on time.

    An offer of a rematch overwrites `moved_at`, so with one it is not known.
    """
    was_offered_a_rematch = game["offer"] or game["rematch_id"] or game["called_off"]
    return game["ended_at"] == game["moved_at"] and not was_offered_a_rematch


def members_in(game):
    """List the player number and the id of each member in a game."""
    seats = {1: game["x_id"], 2: game["o_id"]}
    return [(player, seat) for player, seat in seats.items() if seat > 0]


def rating_key(member, row):
    """Return what identifies a member's rating in the server and mode of a game or record."""
    return member, row["guild_id"], row["mode"]


def points(mu):
    """Return the rating that members see for openskill's mean."""
    return round(mu * POINTS_PER_MU)


def check_cursors(games, finished):
    """Check that each game with a result has a cursor of its own, and no other game has one."""
    cursors = {game["result_cursor"] for game in games} - {None}
    assert cursors == {game["result_cursor"] for game in finished}
    assert len(cursors) == len(finished)


def check_totals(finished, records, rivals):
    """Check the stored counts of wins, losses and ties against the games."""
    expected = Counter()
    for game in finished:
        for player, member in members_in(game):
            if not game["winner"]:
                column = "ties"
            elif game["winner"] == player:
                column = "wins"
            else:
                column = "losses"
            expected[rating_key(member, game), game["level"], column] += 1
    stored = Counter()
    for record in records:
        for column in ("wins", "losses", "ties"):
            stored[rating_key(record["user_id"], record), record["level"], column] = record[column]
    assert stored == expected

    meetings = sum(row["low_wins"] + row["high_wins"] + row["ties"] for row in rivals)
    games_between_members = [game for game in finished if not game["level"]]
    assert meetings == len(games_between_members)


def check_monthly_gains(months, records):
    """Check that a member's gains, month by month, add up to their rating."""
    gains = Counter()
    for month in months:
        gains[rating_key(month["user_id"], month)] += month["gain"]
    for record in records:
        if record["rated"]:
            total_gain = gains[rating_key(record["user_id"], record)]
            assert total_gain == points(record["mu"]) - STARTING_RATING


def check_rungs(rungs, records):
    """Check the stored number of ranked members at each whole value of `mu`."""
    expected = Counter()
    for record in records:
        if record["rated"] >= GAMES_TO_BE_RANKED:
            expected[record["guild_id"], record["mode"], floor(record["mu"])] += 1
    stored = Counter({(row["guild_id"], row["mode"], row["rung"]): row["members"] for row in rungs})
    assert stored == expected


def check_ratings(rated, records):
    """Check the stored ratings by replaying the rated games with openskill itself."""
    replayed = ReplayedRatings()
    for game in sorted(rated, key=lambda game: game["result_cursor"]):
        stored_before = [game[f"{side}_rating"] - game[f"{side}_change"] for side in "xo"]
        assert stored_before == replayed.points_in(game), f"wrong ratings before {game}"
        replayed.apply(game)
        stored_after = [game[f"{side}_rating"] for side in "xo"]
        assert stored_after == replayed.points_in(game), f"wrong ratings after {game}"

    for record in records:
        if not record["level"]:
            key = rating_key(record["user_id"], record)
            assert record["rated"] == replayed.game_counts[key], record
            assert isclose(record["mu"], replayed.ratings[key].mu, abs_tol=1e-9), record


class ReplayedRatings:
    """Every member's ratings, worked out again one game at a time."""

    def __init__(self):
        self.model = PlackettLuce()
        self.ratings = defaultdict(self.model.rating)
        self.game_counts = Counter()
        self.gains_from_opponent = Counter()  # by the member's key and then the opponent's

    def points_in(self, game):
        """Return the ratings that a game's X and O have now, as members see them."""
        return [points(self.ratings[key].mu) for key in self._keys(game)]

    def apply(self, game):
        """Count a game, and change its members' ratings."""
        x_key, o_key = self._keys(game)
        x_rating, o_rating = self._ratings_after(game)
        self._store(x_key, o_key, x_rating, game["x_change"])
        self._store(o_key, x_key, o_rating, game["o_change"])

    def _store(self, key, opponent_key, rating, change):
        self.ratings[key] = rating
        self.game_counts[key] += 1
        gain = self.gains_from_opponent[key, opponent_key] + change
        self.gains_from_opponent[key, opponent_key] = max(0, gain)

    def _keys(self, game):
        """Return the keys of X's rating and O's."""
        return [rating_key(member, game) for _, member in members_in(game)]

    def _ratings_after(self, game):
        """Return X's rating and O's, if this game were the next."""
        keys = self._keys(game)
        old = [self.ratings[key] for key in keys]
        teams = [[self.model.rating(rating.mu, rating.sigma)] for rating in old]
        scores = [1 if game["winner"] == player else 0 for player in (1, 2)]
        new = [team[0] for team in self.model.rate(teams, scores=scores)]

        # If the gain would pass the limit for one opponent, both changes are scaled down.
        gainer = 1 if new[1].mu > old[1].mu else 0
        gain = POINTS_PER_MU * (new[gainer].mu - old[gainer].mu)
        gained_before = self.gains_from_opponent[keys[gainer], keys[1 - gainer]]
        allowance = max(0, MAX_GAIN_FROM_ONE_OPPONENT - gained_before)
        share = allowance / gain if gain > allowance else 1

        ratings = []
        for before, after in zip(old, new, strict=True):
            mu = before.mu + share * (after.mu - before.mu)
            sigma = before.sigma + share * (after.sigma - before.sigma)
            ratings.append(self.model.rating(mu, sigma))
        return ratings
