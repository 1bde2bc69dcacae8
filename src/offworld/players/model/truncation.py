"""Tells from a server's own token counts that it has cut a prompt without saying so.

A context only grows, so its count must. It may fall only by reasoning that the server drops, or by cached tokens
that the server leaves out.
"""

from offworld.core.seat import Message, Usage
from offworld.players.model.conversation import USAGE_GUESSED, Conversation, Prompt, Reply

# No window is this small, so a count below it is a placeholder, or covers only what was not cached.
_SMALLEST_WINDOW = 1025
# Some servers round their counts.
_SLACK = 64
_ROUNDED_TO_AT_MOST = 128


def count_stands_still(response: Message, conversation: Conversation, falls_short: bool) -> bool:
    """Whether a prompt of another length had the very same count, so that both were cut to it."""
    count, context = _count(response), conversation.context
    if not count:
        return False
    if len(context) == 1:
        if len(conversation.opening) < 2:
            return False
        first, answer = conversation.opening
        return count == _count(answer) and _fewest(context[0]) - _fewest(first) >= _SLACK
    grown = 0
    for message in reversed(context):
        if message.role == "request":
            if grown == 0 and Prompt.of(message).text is not None and _has_reasoned(context[:-2]):
                return False
            grown += _fewest(message)
        elif _count(message) != count:
            return False
        elif falls_short or grown >= _ROUNDED_TO_AT_MOST:
            return True
    return False


def count_falls_short(response: Message, conversation: Conversation) -> bool:
    """Whether the count is less than an earlier one and the fewest tokens that were added since."""
    count, context = _count(response), conversation.context
    if not count or count <= _most_uncached(context):
        return False
    host = _host(response)
    written = sum(_output(message) for message in context)
    grown, user_spoke = 0, False
    for index in reversed(range(len(context))):
        message = context[index]
        if message.role == "request":
            grown += _fewest(message)
            user_spoke |= Prompt.of(message).text is not None
            continue
        written -= _output(message)
        # Templates drop all reasoning before a user's text, and some keep only the latest reply's.
        droppable = written if user_spoke else _output(context[index - 2]) if index >= 2 else 0
        if count < _count(message) + grown - droppable - _SLACK and _host(message) == host:
            return True
    return count < grown + _fewest_in(conversation.system) and len(context) == 1


def _count(response: Message) -> int:
    """The reported input, or 0 where it is no evidence."""
    count = (response.usage or Usage()).all_input
    return count if count >= _SMALLEST_WINDOW and USAGE_GUESSED not in response.body else 0


def _most_uncached(context: tuple[Message, ...]) -> int:
    """The count of a server that had the request before this one in its cache, and leaves that out."""
    return sum(map(_output, context[-2:])) + len(_text(context[-1])) // 2 + _SLACK


def _has_reasoned(messages: tuple[Message, ...]) -> bool:
    return any(
        (each.usage or Usage()).reasoning or Reply.of(each).has_reasoning
        for each in messages
        if each.role == "response"
    )


def _host(response: Message) -> object:
    """A router's hosts lay a prompt out in different ways."""
    return response.served, (Reply.of(response).provider_details or {}).get("downstream_provider")


def _output(message: Message) -> int:
    return (message.usage or Usage()).all_output


def _text(request: Message) -> str:
    prompt = Prompt.of(request)
    return prompt.text or "\n".join(result.text for result in prompt.results)


def _fewest(request: Message) -> int:
    return _fewest_in(_text(request))


def _fewest_in(text: str) -> int:
    """A word is a token at least. The second bound is for servers that estimate their counts from the length."""
    return min(len(text.split()), len(text) // 6)
