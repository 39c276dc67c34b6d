import subprocess
from contextlib import closing
from datetime import timedelta

from sqlmodel import update

from app.assembly.core import open_core
from app.db import now
from app.library.tables import Book
from app.operations.doctor import examine
from tests import books
from tests.conftest import on_postgresql
from tests.decoders.stand_ins import Vllm
from tests.operations.conftest import LAPTOP, SCHOOL, deployed_as
from tests.servers import free_ports


def complaints(settings, **changes):
    found = examine(settings(**{"kv_disk_mb": 0, "max_upload_mb": 1, "ocr": "off"} | changes))
    return [f"{each.level} {each.subject}: {each.text}" for each in found if each.level != "ok"]


@deployed_as(LAPTOP, SCHOOL)
def test_a_sound_library_is_found_sound_before_and_after_its_first_start(settings, serve, cluster):
    assert complaints(settings) == []
    assert not settings().data_dir.exists()
    serve().add(books.SMALL)
    said = cluster.run("doctor")
    assert "is up to date. Books: 1." in said
    assert "unshown" not in said


def test_failed_waiting_and_lost_books_are_named(settings, serve):
    api = serve(worker=False)
    book, core = api.upload(books.SMALL, title="Lights").json(), api.services.core
    with core.database.session() as session:
        session.exec(update(Book).values(created_at=now() - timedelta(hours=1)))
    core.store.source(book["id"]).unlink()
    waiting, lost = complaints(settings)
    assert waiting.startswith("warning database: Not yet begun: 'Lights'")
    assert lost.startswith("fault database: The store has no file for 'Lights'")
    assert "file is missing" in serve().settled(book["id"])["error"]
    assert complaints(settings)[0].startswith("warning database: Failed: 'Lights'")


@on_postgresql
def test_each_fault_is_named_with_its_cure(settings, place, s3, cluster, tmp_path):
    def only(**changes):
        (complaint,) = complaints(settings, **changes)
        assert "unshown" not in complaint
        return complaint

    assert "does not exist. Start it, or check" in only(database_url=f"{place['database_url']}x")
    assert "fault store: s3://Not_A_Bucket/x cannot be used" in only(store_url="s3://Not_A_Bucket/x")
    assert "Not on disk: nobody/nothing" in only(reranker="nobody/nothing")
    assert "needs a config.json" in only(reranker=str(tmp_path))
    assert "Install tesseract-ocr" in only(ocr="no-such-program")
    assert "warning disk" in only(kv_disk_mb=10**12)
    with closing(Vllm()) as decoder:
        down = f"http://127.0.0.1:{free_ports(1)[0]}/v1"
        assert down in only(llm_url=f"{decoder.url},{down}", model="pretend")
    assert "'cuda:99' is not available" in cluster.run("doctor", status=1, device="cuda:99")


def test_a_helper_model_that_will_not_load_is_named_with_what_learners_lose(settings, tiny):
    absent, unfit = complaints(settings, checker="nobody/nothing", extractor=tiny["model"] + "/..")
    assert absent.startswith("warning models: Not on disk: nobody/nothing, the checker.")
    assert "Answers are not checked" in absent
    assert "Check BOOKWARM_EXTRACTOR. Without it: Facts are quoted less exactly" in unfit
    (whole_but_unfit,) = complaints(settings, checker=tiny["reranker"])
    assert whole_but_unfit.startswith("fault models: The checker does not load.")
    assert "no labels named entailment" in whole_but_unfit


def test_a_read_only_folder_is_not_taken_for_a_damaged_database(settings, small_disk):
    with open_core(settings(data_dir=small_disk)):
        pass
    subprocess.run(["mount", "-o", "remount,ro", small_disk], check=True)
    disk, database = complaints(settings, data_dir=small_disk)
    assert "Read-only file system" in disk
    assert database.endswith("its folder cannot be written to: Read-only file system.")
