package wallet

import (
	"github.com/kith/kith/ent/wallet"
	"github.com/kith/kith/ent/walletentry"
	"github.com/kith/kith/internal/feature"
)

// Definition registers the feature. Its invariants are checked with those of red packets, once
// the money that is under way has arrived.
func (*Service) Definition() feature.Definition {
	const reason = "The ledger has to add up, and holds only ids and amounts."
	return feature.Definition{Retained: map[string]string{wallet.Table: reason, walletentry.Table: reason}}
}
