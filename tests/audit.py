"""Checks a whole database against the rules. The tests and the soak share it."""

from collections import Counter, defaultdict
from itertools import product
from math import floor, isclose

from openskill.models import PlackettLuce

from tests.databases import everything
from tictactoe_bot import new_board
from tictactoe_bot.core.modes import replay

RESULTS = ("line", "tie", "time", "resigned")


def moves_of(game):
    return [int(square) for square in game["moves"].split()]


def grid_of(game, moves=None):
    board = replay(game["mode"], moves_of(game)[:moves])
    return "".join(".XO"[content] for content in board.cells)


def audit(url, clock_was_set=False):
    """Replay every game, then rebuild the standings from the results. Return the games.

    Once the clock has been set, the order of the results is lost, so ratings can't be replayed.
    """
    stored = everything(url)
    for game in stored["ttt_games"]:
        check_rules(game)
    played = [game for game in stored["ttt_games"] if game["ending"] in RESULTS]
    cursors = {game["result_cursor"] for game in stored["ttt_games"]} - {None}
    assert cursors == {game["result_cursor"] for game in played}
    assert len(cursors) == len(played)
    check_totals(played, stored["ttt_records"], stored["ttt_rivals"])
    rated = [game for game in played if game["x_change"] is not None]
    check_ratings_join_up(rated, stored["ttt_records"])
    gains = Counter()
    for row in stored["ttt_months"]:
        gains[row["user_id"], row["guild_id"], row["mode"]] += row["gain"]
    for row in stored["ttt_records"]:
        if row["rated"]:
            assert (
                gains[row["user_id"], row["guild_id"], row["mode"]] == round(row["mu"] * 40) - 1000
            )
    if not clock_was_set:
        check_ratings(rated, stored["ttt_records"])
    ranked = (row for row in stored["ttt_records"] if row["rated"] >= 5)
    assert Counter((row["guild_id"], row["mode"], floor(row["mu"])) for row in ranked) == Counter(
        {(row["guild_id"], row["mode"], row["rung"]): row["members"] for row in stored["ttt_rungs"]}
    )
    return stored["ttt_games"]


def check_rules(game):
    board, moves = new_board(game["variant"] or game["mode"]), moves_of(game)
    for square in moves:
        assert square in board.legal_moves(), game
        board.move(board.turn, square)
    ending, winner = game["ending"], game["winner"]
    assert game["x_id"] != game["o_id"], game
    if ending == "tie" and not board.is_tie():  # early, or on time
        assert not board.can_win(3 - board.turn), game
    assert ending == "tie" or not board.is_tie(), game
    assert (ending == "line") == (board.is_win(1) or board.is_win(2)), game
    if ending in ("declined", "withdrawn", "lapsed"):
        assert len(moves) < 2, game
    if ending in ("line", "time", "resigned"):
        assert len(moves) >= 2 or game["arranged"], game
        on_the_board = board.outcome() and board.outcome().winner
        assert winner in ((1, 2) if ending == "resigned" else (on_the_board or 3 - board.turn,)), (
            game
        )
    else:
        assert winner == 0, game


def seats(game):
    return [(player, game[key]) for player, key in ((1, "x_id"), (2, "o_id")) if game[key] > 0]


def check_totals(played, records, rivals):
    expected = Counter()
    for game in played:
        for player, member in seats(game):
            result = "wins" if game["winner"] == player else "losses" if game["winner"] else "ties"
            expected[member, game["guild_id"], game["mode"], game["level"], result] += 1
    found = Counter()
    for row in records:
        for result in ("wins", "losses", "ties"):
            found[row["user_id"], row["guild_id"], row["mode"], row["level"], result] = row[result]
    assert found == expected
    meetings = sum(row["low_wins"] + row["high_wins"] + row["ties"] for row in rivals)
    assert meetings == sum(not game["level"] for game in played)


def check_ratings_join_up(rated, records):
    """In any order, each rating that a member reached is one that they left, or have now."""
    reached, left = Counter(), Counter()
    for game, side in product(rated, "xo"):
        key, after = (game[f"{side}_id"], game["guild_id"], game["mode"]), game[f"{side}_rating"]
        reached[key, after] += 1
        left[key, after - game[f"{side}_change"]] += 1
    for row in records:
        if not row["level"]:
            key = row["user_id"], row["guild_id"], row["mode"]
            reached[key, 1000] += 1
            left[key, round(row["mu"] * 40)] += 1
    assert reached == left


def check_ratings(rated, records):
    """Replay the rated games with openskill itself.

    `ended_at` is not quite the order of the commits. So a game waits until the ratings that it
    says its members had, before and after, can both be reproduced.
    """
    model = PlackettLuce()
    ratings, counts, gained = defaultdict(model.rating), Counter(), Counter()
    # A game that moved nothing is no later game's cause, so it is taken as soon as it fits.
    waiting = [game for game in rated if game["remark"] == "pair_limit"]
    moving = [game for game in rated if game["remark"] != "pair_limit"]

    def keys(game):
        return [(member, game["guild_id"], game["mode"]) for _, member in seats(game)]

    def rated_now(game):
        x, o = keys(game)
        old = [ratings[x], ratings[o]]
        scores = [int(game["winner"] == player) for player in (1, 2)]
        new = [
            team[0]
            for team in model.rate([[model.rating(r.mu, r.sigma)] for r in old], scores=scores)
        ]
        up = int(new[1].mu > old[1].mu)
        gain, left = 40 * (new[up].mu - old[up].mu), 250 - gained[(x, o)[up], (o, x)[up]]
        share = max(0, left) / gain if gain > max(0, left) else 1
        return [
            model.rating(a.mu + share * (b.mu - a.mu), a.sigma + share * (b.sigma - a.sigma))
            for a, b in zip(old, new, strict=True)
        ]

    def is_next(game):
        after = [game[f"{side}_rating"] for side in "xo"]
        before = [game[f"{side}_rating"] - game[f"{side}_change"] for side in "xo"]
        fits = before == [round(ratings[key].mu * 40) for key in keys(game)]
        return fits and after == [round(rating.mu * 40) for rating in rated_now(game)]

    for arrival in sorted(moving, key=lambda game: game["ended_at"]):
        waiting.append(arrival)
        while game := next(filter(is_next, waiting), None):
            waiting.remove(game)
            pair = keys(game)
            for key, rival, rating, side in zip(
                pair, pair[::-1], rated_now(game), "xo", strict=True
            ):
                ratings[key] = rating
                counts[key] += 1
                gained[key, rival] = max(0, gained[key, rival] + game[f"{side}_change"])
    assert not waiting, f"no order of results explains {waiting[0]}"
    for row in records:
        key = row["user_id"], row["guild_id"], row["mode"]
        if not row["level"]:
            assert row["rated"] == counts[key], row
            assert isclose(row["mu"], ratings[key].mu, abs_tol=1e-9), row
