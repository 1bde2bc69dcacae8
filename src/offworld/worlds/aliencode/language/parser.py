"""Reads a program by recursive descent."""

from offworld.worlds.aliencode.language import tree
from offworld.worlds.aliencode.language.errors import AlienError, quoted
from offworld.worlds.aliencode.language.limits import BLOCK_DEPTH, BRACKET_DEPTH
from offworld.worlds.aliencode.language.source import program_lines
from offworld.worlds.aliencode.language.stack import HEADROOM
from offworld.worlds.aliencode.language.tokens import END, Line, literal_value, logical_lines
from offworld.worlds.aliencode.language.vocabulary import KEYWORDS, RESERVED_WORDS, SIGNATURES, arity_problem


def parse(text: str) -> tree.Block:
    return parse_lines(program_lines(text))


def parse_lines(lines: list[str], first_number: int = 1) -> tree.Block:
    with HEADROOM:
        return _Parser(logical_lines(lines, first_number)).program()


def _is_word(token: str) -> bool:
    return token.isidentifier() and token.isascii()


class _Parser:
    def __init__(self, lines: list[Line]) -> None:
        self._pending = lines[::-1]
        # The rest of the current line, last token first.
        self._tokens: list[str] = []
        self._line = 1
        self._blocks = 0
        self._deepest = 0
        self._in_loop = False
        self._in_craft = False
        self._own_names: set[str] = set()

    def program(self) -> tree.Block:
        block = self._block() if self._pending else []
        if self._pending:
            raise AlienError(self._pending[-1].number, "this line is indented wrongly")
        return block

    def _block(self) -> tree.Block:
        pending = self._pending
        indent = pending[-1].indent
        block = []
        while pending and pending[-1].indent == indent:
            self._next_line()
            block.append(self._statement(indent))
        if pending and pending[-1].indent > indent:
            raise AlienError(pending[-1].number, "this line is indented wrongly")
        return block

    def _next_line(self) -> None:
        self._line, _, tokens = self._pending.pop()
        self._tokens = tokens[::-1]

    def _body(self, indent: int) -> tree.Block:
        self._expect(":")
        if self._tokens[-1] != END:
            return [self._simple_statement()]
        if not self._pending or self._pending[-1].indent <= indent:
            raise AlienError(self._line, "an indented block must follow the colon")
        if self._blocks == BLOCK_DEPTH:
            raise AlienError(self._line, f"blocks are nested more than {BLOCK_DEPTH} deep")
        self._blocks += 1
        block = self._block()
        self._blocks -= 1
        return block

    def _loop_body(self, indent: int) -> tree.Block:
        outer, self._in_loop = self._in_loop, True
        body = self._body(indent)
        self._in_loop = outer
        return body

    def _statement(self, indent: int) -> tree.Statement:
        line = self._line
        if self._tokens[-1] not in ("UPON", "SWEEP", "WHILE", "CRAFT"):
            return self._simple_statement()
        match self._tokens.pop():
            case "UPON":
                return self._branch(indent)
            case "SWEEP":
                pattern = self._pattern(0)
                self._expect("IN")
                return tree.Sweep(line, pattern, self._expression(0), self._loop_body(indent))
            case "WHILE":
                return tree.While(line, self._expression(0), self._loop_body(indent))
        return self._craft(indent)

    def _branch(self, indent: int) -> tree.Branch:
        arms = [(self._expression(0), self._body(indent))]
        while self._continues("LEST", indent):
            arms.append((self._expression(0), self._body(indent)))
        return tree.Branch(arms, self._body(indent) if self._continues("DEFAULT", indent) else [])

    def _continues(self, keyword: str, indent: int) -> bool:
        if not self._pending or self._pending[-1].indent != indent or self._pending[-1].tokens[0] != keyword:
            return False
        self._next_line()
        self._tokens.pop()
        return True

    def _craft(self, indent: int) -> tree.Craft:
        name = self._new_name()
        outer = self._in_loop, self._in_craft, self._own_names
        self._in_loop, self._in_craft, self._own_names = False, True, set()
        self._expect("(")
        parameters = []
        while not self._take(")"):
            parameters.append(self._new_name())
            if self._tokens[-1] != ")":
                self._expect(",")
        if len(self._own_names) < len(parameters):
            raise AlienError(self._line, "two parameters have the same name")
        craft = tree.Craft(name, parameters, self._own_names, self._body(indent))
        self._in_loop, self._in_craft, self._own_names = outer
        return craft

    def _simple_statement(self) -> tree.Statement:
        word = self._tokens[-1]
        statement: tree.Statement
        if word == "SET":
            self._tokens.pop()
            statement = self._assignment()
        elif word == "DELIVER":
            if not self._in_craft:
                raise AlienError(self._line, "DELIVER is outside any CRAFT")
            self._tokens.pop()
            statement = tree.Deliver(None if self._tokens[-1] == END else self._expression(0))
        elif word == "CEASE" or word == "BYPASS":
            if not self._in_loop:
                raise AlienError(self._line, f"{word} is outside any loop")
            statement = tree.Jump(leaves_loop=self._tokens.pop() == "CEASE")
        else:
            statement = self._expression(0)
        self._expect(END)
        return statement

    def _assignment(self) -> tree.Assign:
        pattern = self._pattern(0)
        self._expect("AS")
        values = [self._expression(0)]
        while self._take(","):
            values.append(self._expression(0))
        # Packing spare values would build a tuple without KNOT.
        if len(values) > 1 and (isinstance(pattern, str) or len(pattern) != len(values)):
            raise AlienError(self._line, "SET needs one value, or one for each name")
        return tree.Assign(self._line, pattern, values)

    def _pattern(self, depth: int) -> tree.Pattern:
        self._check_depth(depth)
        parts: list[tree.Pattern] = []
        while not parts or self._take(","):
            if self._take("("):
                parts.append(self._pattern(depth + 1))
                self._expect(")")
            else:
                parts.append(self._new_name())
        return parts if len(parts) > 1 else parts[0]

    def _new_name(self) -> str:
        token = self._tokens.pop()
        if token in RESERVED_WORDS:
            raise AlienError(self._line, f"{token} is a word of the language and cannot be used as a name")
        if not _is_word(token):
            raise self._unexpected(token, "a name")
        self._own_names.add(token)
        return token

    def _expression(self, depth: int) -> tree.Expression:
        tokens = self._tokens
        token = tokens.pop()
        outer_deepest, self._deepest = self._deepest, depth
        node: tree.Expression
        if token in SIGNATURES and tokens[-1] == "(":
            node = tree.Operate(self._line, token, self._arguments(depth + 1))
            if problem := arity_problem(token, len(node.operands)):
                raise AlienError(self._line, problem)
        elif token not in KEYWORDS and _is_word(token):
            node = tree.Name(self._line, token)
        elif token == "(":
            self._check_depth(depth + 1)
            node = self._expression(depth + 1)
            self._expect(")")
        elif (value := literal_value(token, self._line)) is not None:
            node = tree.Literal(value)
        else:
            raise self._unexpected(token, "a value")
        while tokens[-1] == "(":
            # In f(x)(y), all that came before sinks one level.
            self._deepest += 1
            self._check_depth(self._deepest)
            node = tree.Call(self._line, node, self._arguments(depth + 1))
        if depth and outer_deepest > self._deepest:
            self._deepest = outer_deepest
        return node

    def _arguments(self, depth: int) -> list[tree.Expression]:
        self._check_depth(depth)
        tokens = self._tokens
        tokens.pop()
        arguments = []
        while tokens[-1] != ")":
            arguments.append(self._expression(depth))
            if tokens[-1] == ",":
                tokens.pop()
            elif tokens[-1] != ")":
                raise self._unexpected(tokens[-1], "',' or ')'")
        tokens.pop()
        return arguments

    def _check_depth(self, depth: int) -> None:
        if depth > BRACKET_DEPTH:
            raise AlienError(self._line, f"brackets are nested more than {BRACKET_DEPTH} deep")

    def _take(self, token: str) -> bool:
        if self._tokens[-1] != token:
            return False
        self._tokens.pop()
        return True

    def _expect(self, token: str) -> None:
        if (found := self._tokens.pop()) != token:
            raise self._unexpected(found, _described(token))

    def _unexpected(self, token: str, wanted: str) -> AlienError:
        return AlienError(self._line, f"expected {wanted} but found {_described(token)}")


def _described(token: str) -> str:
    return "the end of the line" if token == END else quoted(token)
