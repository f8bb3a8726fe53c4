"""Taking a photo apart, so that each thing it holds can be looked for in another file.

A reader yields a `Part` for all that it meets, except the picture itself and what is on its short list of worthless
things. So what photod has never heard of is a part too.
"""
