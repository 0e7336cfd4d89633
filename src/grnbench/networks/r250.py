"""The random numbers of Mendes' generator: Kirkpatrick & Stoll's R250, on 16-bit words."""

_SIZE = 250
_TAP = 103
_WORDS = 2**16


class R250:
    """One stream. A whole collection of networks is drawn from it, one network after another."""

    def __init__(self, seed: int) -> None:
        filler = []
        for _ in range(2 * _SIZE):
            seed = (22695477 * seed + 1) % 2**32
            filler.append((seed >> 16) % 2**15)
        pairs = zip(filler[:_SIZE], filler[_SIZE:], strict=True)
        self._words = [low + 2**15 * (high > 2**14) for low, high in pairs]
        # Sixteen words in triangular form keep the bit columns linearly independent.
        for row in range(16):
            place, leading = 11 * row + 3, 2 ** (15 - row)
            self._words[place] = self._words[place] % (2 * leading) | leading
        self._place = 0

    def word(self) -> int:
        """Draw from 0 to 65,535."""
        place = self._place
        self._words[place] ^= self._words[(place + _TAP) % _SIZE]
        self._place = (place + 1) % _SIZE
        return self._words[place]

    def uniform(self) -> float:
        """Draw from [0, 1)."""
        return self.word() / _WORDS

    def sign(self) -> int:
        """Draw +1 or -1."""
        return 1 if self.uniform() < 0.5 else -1

    def below(self, bound: int) -> int:
        """Draw from 0 to `bound` - 1. As in the original, every try wastes a word."""
        while True:
            self.word()
            if (word := self.word()) < bound * ((_WORDS - 1) // bound):
                return word % bound
