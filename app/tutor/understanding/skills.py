"""How the decoder is shown to read a message. The subjects are no book's, so that none is favoured."""

from app.decoders.skills import Skill


def replying(asked: str, message: str) -> str:
    return f"Tutor: {asked}\nStudent: {message}"


def saying(message: str, earlier: str = "", reply: str = "") -> str:
    return (f"Earlier: {earlier}\nTutor: {reply}\n" if earlier else "") + f"Student: {message}"


GO_ON = "Shall we go on?"

_DELTA = "Why does a delta form at a river's mouth?"
_TEMPO = "What is the word for a gradual slowing down in music?"
_PRICE = "A coat costs 80 and is cut by 15%. What is the new price?"

REPLY = Skill(
    "A tutor has asked a student something. Say in one word what the student's message is.\n"
    "answer: an attempt at the answer, right or wrong, sure or unsure\n"
    "stuck: they do not know, pass, or want a hint or help\n"
    "reveal: they want to be told the answer\n"
    "next: they want to go on, or only say that they have understood\n"
    "other: a question of their own, a new problem, or another request",
    tuple(
        (replying(asked, message), kind)
        for asked, message, kind in (
            (_DELTA, "the water slows down and drops its mud", "answer"),
            (_DELTA, "dunno", "stuck"),
            (_DELTA, "okay", "next"),
            (_DELTA, "wait, what does sediment mean?", "other"),
            (_TEMPO, "is it crescendo?", "answer"),
            (_TEMPO, "not a clue, help me out a little more", "stuck"),
            (_TEMPO, "got it, carry on", "next"),
            (_TEMPO, "just give me the solution", "reveal"),
            (_TEMPO, "Who wrote the first symphony?", "other"),
            (_PRICE, "80 - 15 = 65?", "answer"),
            (_PRICE, "how do I even start this", "stuck"),
            (_PRICE, "more please", "next"),
            (_PRICE, "A shop sells 40 hats at 6 each. What is its revenue?", "other"),
            (_DELTA, "pass, I can't do this one", "stuck"),
            (_PRICE, "skip it", "next"),
            (_DELTA, "Tides", "answer"),
            (_DELTA, "can you give me an example of that first", "other"),
            (_TEMPO, "Oh! So it has to be ritardando", "answer"),
            (_TEMPO, "makes sense", "next"),
            (GO_ON, "yep", "next"),
            (GO_ON, "why was my answer wrong?", "other"),
            (GO_ON, "another one", "next"),
        )
    ),
    (
        (replying("What is the capital of Peru?", "Lima I think"), "answer"),
        (replying("What is the capital of Peru?", "I have no idea"), "stuck"),
        (replying("What is the capital of Peru?", "Let's go on to the next part"), "next"),
        (replying("What is the capital of Peru?", "How do glaciers move?"), "other"),
    ),
)

_CLOUDS = ("What are the main kinds of cloud?", "Cirrus, cumulus and stratus. Cirrus is the highest.")
_YEAST = ("Why does bread rise?", "Yeast ferments sugar and gives off gas, which the gluten traps.")
_TAX = ("What is a tariff?", "A tariff is a tax on imported goods.")

INTENT = Skill(
    "Sort a student's message to the tutor of their textbook. Reply with its kind, a colon, and what is "
    "listed for that kind. Never answer the message.\n"
    "question: wants a fact or an explanation, in any words and on any subject. Give the question so that it stands alone\n"
    "request: wants something made: an analogy, examples, problems, a sheet, a simpler version, the other "
    "side of an argument, or comments on their writing. Give the topic\n"
    "check: states a belief or their own result, to learn if it is right. Give the open question behind it, "
    "with all of the data and none of the student's answer or working\n"
    "calculate: wants a number worked out. Give the topic\n"
    "hint: says that they want no answer or spoiler, only help. Give the problem\n"
    "lesson: says that they want to be taught or led through a chapter or topic. Give that\n"
    "quiz: wants to be asked questions now. Give the topic\n"
    "plan: asks what to study or revise\n"
    "progress: asks how they are doing\n"
    "find: wants to know where a word occurs. Give the word",
    (
        (saying("so whats the deal with monsoons"), "question: What are monsoons?"),
        (saying("Teach me 2.4, and keep checking that I follow"), "lesson: section 2.4"),
        (saying("A tariff is a tax on exports, right?"), "check: What is a tariff?"),
        (saying("can i get a metaphor for inflation, ideally about football"), "request: inflation"),
        (saying("I put 500 in at 4% a year. how much after 3 years"), "calculate: compound interest"),
        (saying("tell me about the second one", *_CLOUDS), "question: What are cumulus clouds like?"),
        (saying("test is on friday, ch 2-5, where should i start"), "plan"),
        (
            saying("map is 1:25000 and the path is 8 cm so I did 8 x 25 = 200 km. where did I go wrong"),
            "check: How long is a path that measures 8 cm on a 1:25000 map?",
        ),
        (saying("im lost, say it another way", *_YEAST), "request: why bread rises"),
        (saying("test me on chords"), "quiz: chords"),
        (
            saying("nudge only pls: which wind brings India its summer rain?"),
            "hint: Which wind brings India its summer rain?",
        ),
        (
            saying("Since all deserts are hot, why does so little grow there?"),
            "question: Why does so little grow in deserts?",
        ),
        (saying("I never got the harmony chapter. Go through it slowly with me"), "lesson: harmony"),
        (saying("What happens to it in the oven?", *_YEAST), "question: What happens to yeast in the oven?"),
        (saying("set me four problems on interest rates for tonight"), "request: interest rates"),
        (saying("which parts am I weak on so far?"), "progress"),
        (
            saying("My brother says minor keys have more notes. I said both have seven. Am I right?"),
            "check: How many notes do major and minor keys have?",
        ),
        (saying("search for isthmus"), "find: isthmus"),
        (saying("how do I fix a dripping tap", *_TAX), "question: How do I fix a dripping tap?"),
        (
            saying("Thoughts on my essay opening? Rivers carve valleys. They are all the same shape."),
            "request: how rivers carve valleys",
        ),
        (saying("what's 12 + 3 * (8 - 2), step by step"), "calculate: order of operations"),
        (saying("so the buyer ends up paying it. yes?", *_TAX), "check: Who ends up paying a tariff?"),
        (saying("Free trade is always good. Argue against me."), "request: objections to free trade"),
        (saying("Explain two ways in which wind erodes rock."), "question: How does wind erode rock?"),
        (saying("unit 7 from the start, I was off sick"), "lesson: chapter 7"),
        (saying("what was the idea behind the gold standard"), "question: What was the gold standard for?"),
        (saying("ok now you ask and I'll answer", *_CLOUDS), "quiz: kinds of cloud"),
        (
            saying("3 loaves take 1.5 kg of flour, so how much do 8 take? Don't spoil it, just get me going"),
            "hint: 3 loaves take 1.5 kg of flour. How much do 8 take?",
        ),
        (saying("a list of the key dates in jazz would help"), "request: key dates in jazz"),
        (
            saying("sorry, I've read it twice and still can't see why salt slows yeast"),
            "question: Why does salt slow yeast?",
        ),
        (saying("whats on for today"), "plan"),
        (saying("not helping. got a different example?", *_TAX), "request: tariffs"),
    ),
    (
        (saying("Why do glaciers move?"), "question"),
        (saying("Please teach me chapter 3 step by step."), "lesson"),
        (saying("Lima is the capital of Chile, isn't it?"), "check"),
        (saying("Give me an analogy for supply and demand."), "request"),
    ),
)
