import type { Api } from "../api/context";
import { type AccountFragment, AdjustWalletOperation } from "../api/generated";
import { Failure, toFailure } from "../api/request";
import type { Question } from "../ui/Dialog";
import { Field, ReasonField } from "../ui/Form";
import { Handle } from "../ui/Text";

// crypto.randomUUID is missing on a page that is served over plain HTTP.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

const hint = "A whole number of the smallest unit. A negative one debits.";

/**
 * Every retry has the same idempotency key, so a lost answer cannot lead to a second payment. Kith also binds a key to
 * an amount that it refuses, so a corrected amount needs a new key. That is safe only while no attempt is in doubt.
 */
export function adjustWallet(api: Api, account: AccountFragment): Question {
  let idempotencyKey = newKey();
  let isInDoubt = false;

  function noteFailure(failure: Failure): never {
    const isRefusal = failure.code === "INSUFFICIENT_FUNDS" || failure.code === "LIMIT_EXCEEDED" || failure.code === "BAD_USER_INPUT";
    isInDoubt ||= !isRefusal;
    if (!isInDoubt) {
      idempotencyKey = newKey();
    }
    if (failure.code === "CONFLICT") {
      throw new Failure("Your earlier attempt, with another amount, may have gone through. Cancel, and check the balance first.");
    }
    if (!failure.code) {
      throw new Failure(`${failure.message} A retry in this dialog cannot pay twice. If you cancel, check the balance before adjusting it again.`);
    }
    throw failure;
  }

  return {
    title: <>Adjust the wallet of <Handle of={account} /></>,
    body: <><Field label="Amount" name="amount" required pattern="-?[1-9][0-9]*" title={hint} hint={hint} /><ReasonField isToldTo="the user" /></>,
    confirm: "Adjust wallet",
    async run({ amount = "", reason }) {
      await api.mutate(AdjustWalletOperation, { id: account.id, amount, idempotencyKey, reason }).catch((error) => noteFailure(toFailure(error)));
      return <>Adjusted the wallet of <Handle of={account} /> by {BigInt(amount).toLocaleString()}.</>;
    },
  };
}
