def test_an_unreadable_or_ambiguous_answer_costs_no_attempt(room):
    ada = room.join("Ada")
    room.assign("lesson", lesson="depth")
    replies = [ada.post("/api/lessons/depth/3", json={"answer": a}) for a in ("1,250", "v", "1/16")]
    assert [reply.status_code for reply in replies] == [422, 422, 200]
    progress = room.wall()["assignments"][0]["progress"][ada.id]
    assert progress.items() >= {"done": 1, "attempts": 1}.items()
