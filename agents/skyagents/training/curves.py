"""What TensorBoard shows, beside the learner's own curves."""

from statistics import mean

from skyagents.training.checkpoints import Scores
from skyagents.training.league import League
from skyagents.training.learner import Learner
from skyenv import Action


def record_update(model: Learner, league: League, seconds: float) -> None:
    log = model.logger
    log.record("play/steps_per_second", model.rollout.wanted / seconds)
    log.record("play/entropy", -float(model.rollout.log_probs.mean()))
    for name, chance, score in zip(league.names, league.chances, league.scores, strict=True):
        if chance:
            log.record(f"league_share/{name}", chance)
            log.record(f"league_score/{name}", score)
    log.dump(model.num_timesteps)


def record_scores(model: Learner, scores: Scores) -> None:
    log, results = model.logger, list(scores.values())
    for judge, result in scores.items():
        log.record(f"score/{judge}", result.score)
        for seat in result.seats:
            log.record(f"score_as_side_{seat.side}/{judge}", seat.score)
    if results:
        for ending in results[0].endings:
            log.record(f"endings/{ending}", mean(r.endings[ending] / r.games for r in results))
        for order in list(Action)[1:]:
            given = mean(result.mean_orders[0].get(order.name, 0) for result in results)
            log.record(f"orders/{order.name.lower()}", given)
    log.dump(model.num_timesteps)
