//! The codes of this crate's messages.

lockstep_core::declare_codes! {
    /// The lock holds a merge conflict. Take the lock of the branch that you merge into, and run the check with
    /// `--update`.
    BAD_LOCK = "bad-lock";
    /// A level or an approval names a rule that does not exist or cannot be changed, or the approval has no reason
    /// of its own.
    BAD_POLICY = "bad-policy";
    /// An approval matches no finding. Once every version that you compare with has the change, `approve` removes it.
    UNUSED_APPROVAL = "unused-approval";
    /// An approval has neither `from` nor `to`, so it would also cover a later break in the same place. Replace it with
    /// the one in the message.
    OPEN_ENDED_APPROVAL = "open-ended-approval";
}
