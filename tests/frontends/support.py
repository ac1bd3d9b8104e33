import random
from pathlib import Path

ROOT = Path(__file__).parents[2]
MARKUP = "</text><img src=x onerror=alert(1)> & $title"


def start(client, **wanted):
    answer = client.post("/battles", json={"seed": 1, "opponent": "gunner"} | wanted)
    assert answer.status_code == 201, answer.text
    return answer.json()


def legal(view):
    return [each["order"] for each in view["question"]["orders"]]


def send(client, view, order, turn=None):
    body = {"turn": view["turn"] if turn is None else turn, "order": order}
    return client.post(f"/battles/{view['id']}/orders", json=body)


def views(client, view, seed=0):
    """Each view of a battle of random orders, to its end."""
    luck = random.Random(seed)
    yield view
    while view["question"]:
        answer = send(client, view, luck.choice(legal(view)))
        assert answer.status_code == 200, answer.text
        yield (view := answer.json())


def fault(answer):
    """A refusal's status and its first fault, as one line."""
    first = answer.json()["detail"][0]
    return f"{answer.status_code} {'.'.join(map(str, first['loc']))}: {first['msg']}"
