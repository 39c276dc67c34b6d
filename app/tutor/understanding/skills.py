"""How the decoder is shown to read a message. The subjects are no book's, so that none is favoured."""

from app.decoders.skills import Skill


def replying(asked: str, message: str) -> str:
    return f"Tutor: {asked}\nStudent: {message}"


def saying(message: str, earlier: str = "", reply: str = "") -> str:
    return (f"Earlier: {earlier}\nTutor: {reply}\n" if earlier else "") + f"Student: {message}"


ARROW = " -> "
GO_ON = "Shall we go on?"

_DELTA = "Why does a delta form at a river's mouth?"
_TEMPO = "What is the word for a gradual slowing down in music?"
_PRICE = "A coat costs 80 and is cut by 15%. What is the new price?"

REPLY = Skill(
    "A tutor has asked a student something. Say in one word what the student's message is.\n"
    "answer: an attempt at the answer, right or wrong, sure or unsure\n"
    "stuck: they do not know, or pass\n"
    "hint: they ask for a hint, a clue or help\n"
    "reveal: they want to be told the answer\n"
    "next: they want to go on, to skip it or to be asked another, or only say that they have understood\n"
    "other: a question of their own, or something that they want explained or solved",
    tuple(
        (replying(asked, message), kind)
        for asked, message, kind in (
            (_DELTA, "the water slows down and drops its mud", "answer"),
            (_DELTA, "dunno", "stuck"),
            (_DELTA, "okay", "next"),
            (_DELTA, "wait, what does sediment mean?", "other"),
            (_TEMPO, "is it crescendo?", "answer"),
            (_TEMPO, "not a clue", "stuck"),
            (_DELTA, "can I get a nudge", "hint"),
            (_TEMPO, "got it, carry on", "next"),
            (_TEMPO, "just give me the solution", "reveal"),
            (_TEMPO, "Who wrote the first symphony?", "other"),
            (_PRICE, "80 - 15 = 65?", "answer"),
            (_PRICE, "how do I even start this", "hint"),
            (_TEMPO, "kk", "next"),
            (_PRICE, "more please", "next"),
            (_PRICE, "A shop sells 40 hats at 6 each. What is its revenue?", "other"),
            (_DELTA, "pass, I can't do this one", "stuck"),
            (_PRICE, "skip this question", "next"),
            (_DELTA, "Tides", "answer"),
            (_DELTA, "can you give me an example of that first", "other"),
            (_TEMPO, "Oh! So it has to be ritardando", "answer"),
            (_TEMPO, "makes sense", "next"),
            (_TEMPO, "ask me a different one, on something else", "next"),
            (_PRICE, "still lost, help me out a little further", "hint"),
            (_DELTA, "so what's the answer", "reveal"),
            (_PRICE, "say that again in easier words", "other"),
            (_DELTA, "leave that, give me a fresh one pls", "next"),
            (_PRICE, "Set me one more", "next"),
            (_TEMPO, "umm legato maybe?", "answer"),
            (_DELTA, "so do lakes have them as well?", "other"),
            (_PRICE, "er, could it be 70?", "answer"),
            (_TEMPO, "can I have a different question", "next"),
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

# The kind comes after a few words on what is wanted, from which a small model picks it far better.
_SORTED = (
    (saying("so whats the deal with monsoons"), "an explanation", "question: What are monsoons?"),
    (saying("Teach me 2.4, and keep checking that I follow"), "to be taught", "lesson: section 2.4"),
    (saying("A tariff is a tax on exports, right?"), "to know if they are right", "check: What is a tariff?"),
    (
        saying("can i get a metaphor for inflation, ideally about football"),
        "a metaphor",
        "request: inflation",
    ),
    (saying("I put 500 in at 4% a year. how much after 3 years"), "a figure", "calculate: compound interest"),
    (saying("tell me about the second one", *_CLOUDS), "an explanation", "question: What is cumulus like?"),
    (saying("test is on friday, ch 2-5, where should i start"), "advice on revising", "plan"),
    (
        saying("map is 1:25000 and the path is 8 cm so I did 8 x 25 = 200 km. where did I go wrong"),
        "to know if they are right",
        "check: How long is a path that measures 8 cm on a 1:25000 map?",
    ),
    (saying("im lost, simple words pls", *_YEAST), "a simpler version", "request: why bread rises"),
    (saying("test me on chords"), "to be tested", "quiz: chords"),
    (
        saying("A loaf had plenty of yeast, but it came out flat and dense. What was lacking?"),
        "an explanation",
        "question: What is lacking if a loaf with plenty of yeast comes out flat?",
    ),
    (
        saying("nudge only pls: which wind brings India its summer rain?"),
        "help without the answer",
        "hint: Which wind brings India its summer rain?",
    ),
    (
        saying("I never got the harmony chapter. Go through it slowly with me"),
        "to be taught",
        "lesson: harmony",
    ),
    (
        saying("What happens to it in the oven?", *_YEAST),
        "a fact",
        "question: What happens to yeast in the oven?",
    ),
    (
        saying("set me four problems on interest rates for tonight"),
        "some problems",
        "request: interest rates",
    ),
    (saying("which parts am I weak on so far?"), "their own results", "progress"),
    (
        saying("My brother says minor keys have more notes. I said both have seven. Am I right?"),
        "to know if they are right",
        "check: How many notes do major and minor keys have?",
    ),
    (saying("can you check how the book defines a delta"), "a fact", "question: What is a delta?"),
    (saying("search for isthmus"), "to find a word", "find: isthmus"),
    (
        saying("how do I fix a dripping tap", *_TAX),
        "an explanation",
        "question: How do I fix a dripping tap?",
    ),
    (
        saying("Thoughts on my essay opening? Rivers carve valleys. They are all the same shape."),
        "comments on their writing",
        "feedback: how rivers carve valleys",
    ),
    (saying("what's 12 + 3 * (8 - 2), step by step"), "a figure", "calculate: order of operations"),
    (
        saying("so the buyer ends up paying it. yes?", *_TAX),
        "to know if they are right",
        "check: Who ends up paying a tariff?",
    ),
    (
        saying("I think free trade is always good. Play devil's advocate."),
        "a counter-argument",
        "request: objections to free trade",
    ),
    (
        saying("not sure I've got tempo right. how can I tell which marking is correct for a march?"),
        "an explanation",
        "question: Which tempo marking suits a march?",
    ),
    (saying("unit 7 from the start, I was off sick"), "to be taught", "lesson: chapter 7"),
    (saying("ok now you ask and I'll answer", *_CLOUDS), "to be tested", "quiz: kinds of cloud"),
    (
        saying("3 loaves take 1.5 kg of flour, so how much do 8 take? Don't spoil it, just get me going"),
        "help without the answer",
        "hint: 3 loaves take 1.5 kg of flour. How much do 8 take?",
    ),
    (saying("a list of the key dates in jazz would help"), "a list", "request: the history of jazz"),
    (
        saying("sorry, I've read it twice. Since deserts are all hot, why does so little grow there?"),
        "an explanation",
        "question: Why does so little grow in deserts?",
    ),
    (
        saying("first step for 15% off 80? no spoilers"),
        "help without the answer",
        "hint: What is 15% off 80?",
    ),
    (saying("hows my geography coming along", *_CLOUDS), "their own results", "progress"),
    (
        saying("Deltas are built by waves, which pile up sand. Grade my answer."),
        "to know if they are right",
        "check: What builds deltas?",
    ),
    (saying("can you make me a cheat sheet of unit 3"), "a sheet", "sheet: chapter 3"),
    (
        saying("can you redo that with balloons instead", *_YEAST),
        "another version",
        "request: why bread rises",
    ),
    (
        saying(
            "here is what I wrote, what needs fixing? Inflation is when prices rise. It happens because "
            "shops get greedy. So it is good for savers."
        ),
        "comments on their writing",
        "feedback: inflation",
    ),
    (
        saying("do tariffs save jobs or not? walk me through what the book makes of it"),
        "an explanation",
        "question: Do tariffs save jobs?",
    ),
    (
        saying("I put the yeast in boiling water, and then I mixed my dough. What will I get?"),
        "a fact",
        "question: What happens to dough whose yeast was put in boiling water?",
    ),
    (
        saying("two more, but tougher", "interest rates", "1. A loan of 900 costs 5% a year. What is owed?"),
        "some problems",
        "request: interest rates",
    ),
    (saying("whats on for today"), "advice on revising", "plan"),
    (saying("that one's weak. got a better example?", *_TAX), "another example", "request: tariffs"),
)

INTENT = Skill(
    "Sort a student's message to the tutor of their textbook. Never answer it. Say what they want, and then "
    "give its kind with what is listed here.\n"
    "question: a fact or an explanation, on any subject. Give the question so that it stands alone\n"
    "request: an analogy, examples, problems, a simpler version or a counter-argument. Give only "
    "its subject matter\n"
    "sheet: a sheet of formulas or key terms. Give the part or topic\n"
    "feedback: comments on their own paragraph. Give its subject matter\n"
    "check: they state an answer of their own, to have it marked. Give the what, how or why question "
    "behind it, with all of the data and none of their answer or working\n"
    "calculate: a figure to be worked out. Give the method's name\n"
    "hint: they say not to give the answer. Give the problem\n"
    "lesson: to be led through a chapter or topic. Give that\n"
    "quiz: to be asked questions now. Give the topic\n"
    "plan: what to study\n"
    "progress: how they are doing\n"
    "find: where a word occurs. Give the word",
    tuple((message, f"Wants {wanted}{ARROW}{kind}") for message, wanted, kind in _SORTED),
    (
        (saying("Why do glaciers move?"), "question"),
        (saying("Please teach me chapter 3 step by step."), "lesson"),
        (saying("Lima is the capital of Chile, isn't it?"), "check"),
        (saying("Give me an analogy for supply and demand."), "request"),
    ),
    ARROW,
)


WANTS_FIGURE = "Is the answer to this a number that has to be worked out?"
CARRIES_ON = "Is the student still talking about the same thing, and not about a new subject?"
WANTS_SOLUTIONS = "Does the student ask to be shown solutions or answers?"
WANTS_NO_ANSWER = "Does the student ask for only a hint, or say not to give the answer?"


def confirming(message: str, question: str, earlier: str = "") -> str:
    return f"Earlier: {earlier}\n" * bool(earlier) + f"Student: {message}\n{question}"


CONFIRM = Skill(
    "Read a student's message to their tutor, and answer the question about it with yes or no.",
    tuple(
        (confirming(message, question, *earlier), said)
        for message, question, said, *earlier in (
            ("which of those matters most?", CARRIES_ON, "yes", "Comment on my paragraph about rivers."),
            ("who won the cup last year", CARRIES_ON, "no", "Why does bread rise?"),
            ("What should I change first?", CARRIES_ON, "yes", "Is my essay on tariffs any good?"),
            ("And how do I get a stain out of a shirt?", CARRIES_ON, "no", "What is a tariff?"),
            ("mean rainfall of 4 9 12 30, using the book's way", WANTS_FIGURE, "yes"),
            ("How do I tune a guitar?", WANTS_NO_ANSWER, "no"),
            (
                "A drought cuts 80% of a crop and prices soar. What is such an event called?",
                WANTS_FIGURE,
                "no",
            ),
            ("which wind brings the rain? just point me the right way", WANTS_NO_ANSWER, "yes"),
            ("I ran 12 of the 20 laps. Put that as a share like in the book.", WANTS_FIGURE, "yes"),
            ("I can't get my bread to rise, any idea why?", WANTS_NO_ANSWER, "no"),
            ("Why did prices fall by 30% in 1931?", WANTS_FIGURE, "no"),
            ("15% off 80, first step only, I'll do the rest", WANTS_NO_ANSWER, "yes"),
        )
    ),
    (
        (confirming("How much do 7 loaves cost at 3 each?", WANTS_FIGURE), "yes"),
        (confirming("Where is Lima?", WANTS_FIGURE), "no"),
        (confirming("Where is Lima? Only a hint, please.", WANTS_NO_ANSWER), "yes"),
    ),
)

# "What should we do first?" asks for a plan in either case, and only one of them is the tutor's to draw up.
ON_STUDIES = Skill(
    "A student wrote to the tutor of their textbook. Say yes if the message is about their own studying: "
    "what to revise, when, or how they are getting on. Say no if it asks for advice on some other task or "
    "trouble.",
    tuple(
        (saying(message), said)
        for message, said in (
            ("whats on for today", "yes"),
            ("Our choir has a concert next week and the tenors are still flat. Where do we start?", "no"),
            ("been ill for ages and I'm way behind, what now", "yes"),
            ("The shop is losing money and the rent is due on Monday. What should I do first?", "no"),
            ("only got half an hour before the bus, what's worth doing", "yes"),
            ("paper on rivers and coasts on the 9th, sort my week out", "yes"),
            ("how are we doing if the dough has not risen after an hour?", "no"),
            ("am I any better than last week?", "yes"),
        )
    ),
    (
        (saying("What should I revise for my exam?"), "yes"),
        (saying("Our roof is leaking. What should we do?"), "no"),
    ),
)

# Among six kinds of reply, a decoder takes most wordings of this wish for a new request.
WANTS_ANOTHER = Skill(
    "A tutor is giving a quiz. Say yes if the student wants to be asked a new question in place of this one. "
    "Say no if they answer, want help with this one, or want something explained.",
    tuple(
        (replying(asked, message), said)
        for asked, message, said in (
            (_DELTA, "nah, not keen on rivers. what other ones are there", "yes"),
            (_DELTA, "wait, what does sediment mean?", "no"),
            (_TEMPO, "could I have an extra one, on rhythm this time?", "yes"),
            (_TEMPO, "say that again in other words", "no"),
            (_PRICE, "that's baby stuff, make it tougher", "yes"),
            (_PRICE, "one more nudge please", "no"),
            (_DELTA, "it runs into another river", "no"),
            (_TEMPO, "We never did this. Anything different?", "yes"),
            (_PRICE, "never mind that, explain inflation to me", "no"),
            (_DELTA, "Hmm. Put it aside and let me have a go at some other topic.", "yes"),
        )
    ),
    (
        (replying("What is the capital of Peru?", "Let's leave this one and try a different one."), "yes"),
        (replying("What is the capital of Peru?", "How do glaciers move?"), "no"),
    ),
)
