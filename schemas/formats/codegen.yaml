# Lockstep's own stored formats. What one release wrote must open in every later one.
jobs:
  ledger:
    check-schema:
      input: ../../crates/driver/src/ledger/mod.rs
      lock: ledger.yaml
  schema-lock:
    check-schema:
      input: ../../crates/model/src/lock/format.rs
      lock: schema-lock.yaml
  params-lock:
    check-schema:
      input: ../../crates/params/src/lock/mod.rs
      lock: params-lock.yaml
  header-lock:
    check-schema:
      input: ../../crates/abi/src/lock/read.rs
      lock: header-lock.yaml
      # The text of one declaration. Its parser reaches most of the crate, so the tests' stored locks guard it instead.
      exclude: [Line]
