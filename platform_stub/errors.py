"""Why a request cannot be carried out. Whatever it had stored so far is rolled back."""


class Invalid(Exception):
    pass


class NotFound(Exception):
    pass
