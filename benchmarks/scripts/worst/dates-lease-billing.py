"""The script of this name, as a Python programmer would write it, with none of PowerShell's rules.

No interpreter that runs the script's steps as Python can expect to be quicker. The last line is its seconds.
"""

import time
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

PRICE, CENT = Decimal("89.90"), Decimal("0.01")
DAYS = (0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


def main():
    billed, invoices, weeks = Decimal(0), 0, Counter()
    for c in range(1, 38_001):
        cursor = date.fromisoformat(f"{2019 + c % 5}-{1 + c % 12:02}-{1 + c % 28:02}")
        until = cursor.replace(year=cursor.year + 1) + timedelta(c % 200)
        while cursor < until:
            first = cursor + timedelta(1 - cursor.day)
            following = date(first.year + first.month // 12, first.month % 12 + 1, first.day)
            if following > until:
                following = until
            days_in_month = DAYS[cursor.month] + (cursor.month == 2 and cursor.year % 4 == 0)
            billed += (PRICE * (Decimal((following - cursor).days) / days_in_month)).quantize(CENT)
            invoices += 1
            cursor = following
        weeks[until.isocalendar().week] += 1
    print(f"Invoices: {invoices}, billed: {billed}")
    print(f"Return weeks: {len(weeks)}, in week 10: {weeks[10]}")


began = time.perf_counter()
main()
print(time.perf_counter() - began)
