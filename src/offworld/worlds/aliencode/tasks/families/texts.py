"""Small functions of strings."""

from offworld.worlds.aliencode.tasks.family import Problem, family
from offworld.worlds.aliencode.tasks.shapes import either, integer, list_of, shaped, text

_WORDS = list_of(text("abcdeor", 1, 6), 0, 6)


@family("small", ("aeo", "bcr", "aer"))
def count_letters(letters: str) -> Problem:
    return Problem(
        {"word": text("abceor", 0, 10)},
        f"the number of characters of word that are among those of {letters!r}, as an integer",
        lambda word: sum(map(word.count, letters)),
        f"""
        CRAFT listed(c):
            SWEEP letter IN "{letters}":
                UPON AKIN(c, letter): DELIVER YES
            DELIVER NO
        DELIVER GAUGE(STRAIN(listed, word))""",
    )


@family("small", ("item-", "crate#", "order:"), (3, 4))
def padded_label(prefix: str, width: int) -> Problem:
    return Problem(
        {"n": either(integer(0, 20000), integer(0, 120))},
        f"a string: {prefix!r} followed by the digits of n, with zeros put before them if there are fewer than {width}",
        lambda n: f"{prefix}{n:0{width}}",
        f"""
        SET digits AS FUSE(n)
        WHILE UNDER(GAUGE(digits), {width}): SET digits AS FUSE(0, digits)
        DELIVER FUSE("{prefix}", digits)""",
    )


@family("small", "abc", reserved=True)
def palindrome_without(letter: str) -> Problem:
    return Problem(
        {"word": either(text("abc", 0, 8), shaped(text("abc", 1, 4), "", lambda half: half + half[-2::-1]))},
        f"True if word reads the same in both directions once every {letter!r} is removed, and otherwise False",
        lambda word: (rest := word.replace(letter, "")) == rest[::-1],
        f"""
        SET forwards, backwards AS "", ""
        SWEEP c IN word:
            UPON APART(c, "{letter}"): SET forwards, backwards AS FUSE(forwards, c), FUSE(c, backwards)
        DELIVER AKIN(forwards, backwards)""",
    )


@family("small", (1, 2), "*#")
def mask_middle(kept: int, mask: str) -> Problem:
    return Problem(
        {"word": text("abcdefg", 4, 10)},
        f"the string word with every character replaced by {mask!r}, apart from the first {kept} and the last 2",
        lambda word: word[:kept] + mask * (len(word) - kept - 2) + word[-2:],
        f"""
        SET n, out AS GAUGE(word), CARVE(word, 0, {kept})
        SWEEP i IN EXTENT({kept}, WEAVE(n, 2)): SET out AS FUSE(out, "{mask}")
        DELIVER FUSE(out, CARVE(word, WEAVE(n, 2), n))""",
    )


@family("small", (" and ", " then ", " plus "))
def spoken_list(last: str) -> Problem:
    return Problem(
        {"words": list_of(text("abcdeor", 1, 4), 1, 5)},
        f"one string of all the words in order, with {last!r} between the last two and ', ' between any others. "
        "A single word is delivered as it is",
        lambda words: last.join(filter(None, (", ".join(words[:-1]), words[-1]))),
        f"""
        SET out AS EXPEL(words)
        UPON words: SET out AS FUSE(EXPEL(words), "{last}", out)
        WHILE words: SET out AS FUSE(EXPEL(words), ", ", out)
        DELIVER out""",
    )


@family("small", (".", "-", "/ "), reserved=True)
def abbreviations(mark: str) -> Problem:
    return Problem(
        {"words": _WORDS},
        f"one string that has, for each word in turn, its first character, its length, its last character and {mark!r}",
        lambda words: "".join(f"{word[0]}{len(word)}{word[-1]}{mark}" for word in words),
        f"""
        SET out AS ""
        SWEEP word IN words: SET out AS FUSE(out, PLUCK(word, 0), GAUGE(word), PLUCK(word, -1), "{mark}")
        DELIVER out""",
    )


@family("small", (2, 3, 4))
def long_words_sorted(length: int) -> Problem:
    return Problem(
        {"words": _WORDS},
        f"the list of those words that have at least {length} characters, in dictionary order with repeats kept",
        lambda words: sorted(word for word in words if len(word) >= length),
        f"""
        CRAFT long(word): DELIVER ATOP(GAUGE(word), {length})
        DELIVER ORDER(STRAIN(long, words))""",
        [(["rob", "aced", "do", "a", "rob", "aced"],)],
    )


@family("small", (1, 2, 3))
def spell_backwards(dropped: int) -> Problem:
    return Problem(
        {"word": text("abcdefg", 3, 9)},
        "a list of one-character strings: the characters of word from its last one back to the one at "
        f"position {dropped}, counting from 0",
        lambda word: list(reversed(word[dropped:])),
        f"""
        SET letters, out AS GATHER(word), STRAND()
        WHILE OVER(GAUGE(letters), {dropped}): ANNEX(out, EXPEL(letters))
        DELIVER out""",
    )


@family("small", "abo", ("<x>", "(gap)", "[cut]"))
def substitute(letter: str, marker: str) -> Problem:
    return Problem(
        {"word": text("abor", 0, 8)},
        f"the string word with each {letter!r} replaced by {marker!r}",
        lambda word: word.replace(letter, marker),
        f"""
        SET out AS ""
        SWEEP c IN word:
            UPON AKIN(c, "{letter}"): SET out AS FUSE(out, "{marker}")
            DEFAULT: SET out AS FUSE(out, c)
        DELIVER out""",
    )


@family("small", (6, 7, 8), reserved=True)
def shared_start(longest: int) -> Problem:
    return Problem(
        {"a": text("xy", 0, longest), "b": text("xy", 1, longest)},
        "a tuple of two strings: the longest string with which both a and b begin, and the rest of a after it",
        lambda a, b: max((a[:n], a[n:]) for n in range(len(a) + 1) if b.startswith(a[:n])),
        """
        SET n AS 0
        SWEEP x, y IN PAIR(a, b):
            UPON APART(x, y): CEASE
            SET n AS SHATTER(n, 1)
        DELIVER KNOT(CARVE(a, 0, n), CARVE(a, n, GAUGE(a)))""",
        [("xyxxy", "xyx"), ("yyx", "yyxy"), ("xyyxx", "xyyyx")],
    )


@family("small", (2, 3), (5, 7))
def chant(a: int, b: int) -> Problem:
    return Problem(
        {"n": integer(1, 60)},
        f"a string: 'click' if n is a multiple of {a}, 'boom' if it is a multiple of {b}, 'clickboom' if it is both, "
        "and otherwise the digits of n",
        lambda n: "click" * (n % a == 0) + "boom" * (n % b == 0) or str(n),
        f"""
        SET out AS ""
        UPON NEGATE(RESIDUE(n, {a})): SET out AS "click"
        UPON NEGATE(RESIDUE(n, {b})): SET out AS FUSE(out, "boom")
        DELIVER RIFT(out, FUSE(n))""",
        [(a,), (b,), (a * b,)],
    )


@family("small", (7, 8, 9), reserved=True)
def interleave(longest: int) -> Problem:
    return Problem(
        {"a": text("abcd", 0, longest), "b": text("wxyz", 0, longest)},
        "a string that takes one character from a, then one from b, and so on by turns. When one runs out, the rest "
        "of the other follows",
        lambda a, b: "".join(a[i : i + 1] + b[i : i + 1] for i in range(longest)),
        """
        SET out, n AS "", NADIR(GAUGE(a), GAUGE(b))
        SWEEP x, y IN PAIR(a, b): SET out AS FUSE(out, x, y)
        DELIVER FUSE(out, CARVE(a, n, GAUGE(a)), CARVE(b, n, GAUGE(b)))""",
    )
