// Quint 0.35 wrote bank.itf.json from this:
// quint run bank.qnt --backend typescript --mbt --seed 0x5eed --max-samples 1 --max-steps 9 --out-itf bank.itf.json
module bank {
  type Status = Open | Frozen(str)
  var balances: str -> int
  var seenIds: Set[int]
  var last: (str, int)
  var queue: List[{ toAccount: str, amount: int }]
  var status: Status
  var steps: int

  action init = all {
    balances' = Map("ann" -> 0, "bob" -> 0), seenIds' = Set(), last' = ("", 0),
    queue' = [], status' = Open, steps' = 0,
  }

  action sendMoney = {
    nondet account = Set("ann", "bob").oneOf()
    nondet amount = (-900).to(900).oneOf()
    all {
      status == Open,
      queue' = queue.append({ toAccount: account, amount: amount }),
      seenIds' = seenIds.union(Set(seenIds.size() * 7)),
      balances' = balances, last' = last, status' = status, steps' = steps + 1,
    }
  }

  action book = all {
    queue.length() > 0,
    balances' = balances.setBy(queue.head().toAccount, n => n + queue.head().amount),
    last' = (queue.head().toAccount, queue.head().amount),
    queue' = queue.tail(), seenIds' = seenIds, status' = status, steps' = steps + 1,
  }

  action toggle = all {
    status' = if (status == Open) Frozen("audit") else Open,
    balances' = balances, seenIds' = seenIds, last' = last, queue' = queue, steps' = steps + 1,
  }

  action step = any { sendMoney, book, toggle }
}
