from tests.support import Api, problem


def test_metrics_need_their_own_token_or_an_admin_s_and_theirs_opens_nothing_else(serve):
    api = serve(metrics_token="for-prometheus")
    with Api(api.base_url, None) as stranger, api.learner("Teacher 1", "teacher") as teacher:
        assert "BOOKWARM_METRICS_TOKEN" in problem(stranger.get("/metrics"), 401)
        for wrong in (b"for-prometheu", "für".encode()):
            problem(stranger.get("/metrics", headers={b"Authorization": b"Bearer " + wrong}), 401)
        problem(teacher.get("/metrics"), 403)
    with Api(api.base_url, "for-prometheus") as prometheus:
        assert "bookwarm_questions_in_flight" in prometheus.get("/metrics").text
        problem(prometheus.get("/v1/status"), 401)
    assert api.get("/metrics").is_success


def test_metrics_are_closed_when_no_token_is_set(api):
    with Api(api.base_url, None) as stranger:
        problem(stranger.get("/metrics"), 401)
