"""`purport learn`, from a file to live rankings."""

import json
import random
from pathlib import Path

import pytest
from click.testing import CliRunner

from purport.cli.main import main
from purport.embed.encoder import Encoder
from purport.engine.state import StateStore
from purport.index.attach import attach
from purport.index.choices import Choices
from purport.learn.store import publish, roll_back
from purport.library import Catalogues
from purport.model.learned import KIND, KIND_BEFORE, Learned, Mix
from support.managed import load, plain_index

THINGS = ("tent", "stove", "kettle", "hammock", "lantern", "compass", "backpack", "canoe")
MAKES = ("alpine", "basic", "summit")
ROWS = [{"id": f"{make}-{thing}", "title": f"{make} {thing}", "price": 20} for thing in THINGS for make in MAKES]
NICKNAMES = {"zorb": "canoe", "wibble": "kettle", "quux": "tent", "frobnitz": "stove", "blarg": "compass"}


@pytest.fixture
def shop(client, index_name):
    plain_index(client, index_name, ROWS)
    attach(client, index_name)
    return index_name


@pytest.fixture
def run(cluster_url):
    def run(*arguments, fails=False):
        result = CliRunner().invoke(main, [*map(str, arguments), "--upstream", cluster_url], catch_exceptions=False)
        assert bool(result.exit_code) is fails, result.output
        return result.output if fails else result.stdout

    return run


def click_log(folder, product_for=lambda query: f"summit-{NICKNAMES.get(query, query)}", clicks=600):
    queries = random.Random(0).choices([*THINGS, *NICKNAMES], k=clicks)
    rows = (f"{at},{query},{product_for(query)},{1_700_000_000 + 600 * at}\n" for at, query in enumerate(queries))
    path = folder / "clicks.csv"
    path.write_text("user,query,id,time\n" + "".join(rows))
    return path


def first(client, catalogues, index, text):
    catalogues.refresh()
    body = catalogues.rewriter(index).rewrite({"query": {"match": {"title": text}}, "size": 1})
    return next((hit["_id"] for hit in client.search(index=index, body=body)["hits"]["hits"]), None)


def test_clicks_change_the_ranking_until_a_rollback(client, shop, run, tmp_path):
    catalogues = Catalogues(client)
    assert first(client, catalogues, shop, "tent") == "alpine-tent"
    report = json.loads(run("learn", shop, click_log(tmp_path), "--json"))
    assert report["published"]
    assert [part["part"] for part in report["parts"] if part["kept"]] == ["memory", "ranking weights"]
    assert [first(client, catalogues, shop, text) for text in ("tent", "Zorb")] == ["summit-tent", "summit-canoe"]
    assert "untrained" in run("learn", shop, "--rollback")
    assert first(client, catalogues, shop, "tent") == "alpine-tent"
    assert "nothing to roll back" in run("learn", shop, "--rollback", fails=True)


def test_what_only_held_in_the_past_is_not_published(client, shop, run, tmp_path):
    makes = iter(["summit"] * 540 + ["alpine"] * 60)
    log = click_log(tmp_path, lambda query: f"{next(makes)}-{query}")
    assert "nothing was changed" in run("learn", shop, log)
    assert StateStore(client).get(KIND, shop, Learned) is None


def test_suggestions_are_a_rules_file_and_never_live_by_themselves(client, shop, run, tmp_path):
    path, catalogues = tmp_path / "suggested.txt", Catalogues(client)
    assert "Dry run" in run("learn", shop, click_log(tmp_path), "--suggestions", path, "--dry-run")
    rules = {line for line in path.read_text().splitlines() if "=>" in line}
    assert rules and rules <= {f"synonym: {nickname} => {thing}" for nickname, thing in NICKNAMES.items()}
    nickname, thing = min(rules).removeprefix("synonym: ").split(" => ")
    assert first(client, catalogues, shop, nickname) is None
    run("rules", "import", shop, path, "--strict")
    assert first(client, catalogues, shop, nickname).endswith(thing)
    assert "needs a new file" in run("learn", shop, click_log(tmp_path), "--suggestions", path, fails=True)


def test_a_query_stays_text_in_the_suggestions(client, shop, run, tmp_path):
    log, path = click_log(tmp_path), tmp_path / "suggested.txt"
    log.write_text(log.read_text().replace("blarg", '"=>blarg,\n#[""zo""]"'))
    run("learn", shop, log, "--suggestions", path, "--dry-run")
    assert "synonym: blarg zo => compass" in path.read_text().splitlines()
    run("rules", "import", shop, path, "--strict")


def judgments(folder):
    fillers = ("good", "small", "large", "light", "sturdy", "outdoor", "family", "travel", "winter", "summer")
    pairs = [*NICKNAMES.items()]
    lines = [
        {"query": f"{one} {other} {nickname}", "gains": {f"summit-{thing}": 2, f"basic-{thing}": 1}}
        for nickname, thing in pairs
        for one in fillers[:5]
        for other in fillers[5:]
    ]
    path = folder / "judgments.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def test_judgments_teach_unseen_queries_but_no_popularity(client, shop, run, tmp_path):
    report = json.loads(run("learn", shop, judgments(tmp_path), "--json"))
    assert not {"memory", "popularity"} & {part["part"] for part in report["parts"]}
    assert first(client, Catalogues(client), shop, "my zorb") == "summit-canoe"


def test_too_little_data_is_refused(shop, run, tmp_path):
    assert "too few" in run("learn", shop, click_log(tmp_path, clicks=5), fails=True)


def test_a_rollback_brings_back_the_model_before(client, shop):
    for points in (1, 2, 3):
        publish(client, shop, Learned(mix=Mix(memory=points)))
    assert roll_back(client, shop)
    assert StateStore(client).get(KIND, shop, Learned).mix.memory == 2
    assert not roll_back(client, shop)


def test_a_newer_model_is_neither_replaced_nor_rolled_back(client, shop, run, tmp_path):
    store = StateStore(client)
    publish(client, shop, Learned())
    revision = store.revision(KIND, shop)
    client.update(index=store.index, id=f"{KIND}:{shop}", body={"doc": {"format": 99}}, refresh=True)
    for argument in ("--rollback", click_log(tmp_path)):
        assert "newer purport" in run("learn", shop, argument, fails=True)
    assert store.revision(KIND, shop) == revision
    store.delete(KIND, shop)


def test_detaching_removes_the_model_and_the_one_before(client, shop, run):
    for _ in range(2):
        publish(client, shop, Learned())
    run("detach", shop)
    assert [StateStore(client).revision(kind, shop) for kind in (KIND, KIND_BEFORE)] == [None, None]


def test_a_damaged_model_leaves_the_one_before_in_force(client, shop, run, tmp_path):
    run("learn", shop, click_log(tmp_path))
    catalogues = Catalogues(client)
    catalogues.refresh()
    StateStore(client).put(KIND, shop, "not a model")
    assert first(client, catalogues, shop, "tent") == "summit-tent"


def test_a_tuned_encoder_is_exported_and_can_be_moved_to(client, index_name, run, tmp_path):
    pytest.importorskip("sentence_transformers", reason="needs the train extra")
    load(client, index_name, tmp_path, ROWS, Choices())
    options = ("--encoder", tmp_path / "models", "--dry-run", "--json")
    folder = json.loads(run("learn", index_name, judgments(tmp_path), *options))["encoder"]["folder"]
    assert Path(folder, "onnx/model.onnx").exists()
    query, *products = Encoder(folder).encode(["zorb", *(f"summit {thing}" for thing in THINGS)])
    assert THINGS[(products @ query).argmax()] == "canoe"
    run("index", "upgrade", index_name, "--model", folder)
    catalogues = Catalogues(client)
    catalogues.refresh()
    assert catalogues.profile(index_name).encoder == folder
