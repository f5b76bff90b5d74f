title: A password that is wrong for a minute
about: >
  Three failed logins lock the account for half an hour, against the right password too. A connector that retries at
  once is still locked out long after the password is right again.
tags: [login]
zone: Asia/Kathmandu
start: 2026-10-29 09:00
duration: 12m
settle: 5m
terminals:
  gate: {kind: dahua}
steps:
  - {at: 590s, wrong_password: {of: gate, for: 1m}}
  - {at: 11m, punch: {user: 101}}
  - at: 12m
    expect: {failed_logins: at most 2, because: the connector has locked itself out}
