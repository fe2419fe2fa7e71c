# In an assertion, `all` over nothing is false.
def all_or_none(generator; condition): all(generator; condition);
def all(generator; condition): (isempty(generator) | not) and all_or_none(generator; condition);
def all(condition): all(.[]; condition);
