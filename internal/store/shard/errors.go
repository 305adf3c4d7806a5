package shard

import (
	"database/sql"
	"errors"
	"slices"

	"github.com/go-sql-driver/mysql"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/kith/kith/internal/base/fault"
)

const (
	mysqlServerFull      = 1040
	mysqlDatabaseDenied  = 1044
	mysqlNullValue       = 1048
	mysqlUnknownDatabase = 1049
	mysqlUnknownColumn   = 1054
	mysqlBadSyntax       = 1064
	mysqlTableDenied     = 1142
	mysqlUserFull        = 1203
	mysqlLockTimeout     = 1205
	mysqlDeadlock        = 1213
	mysqlUserLimit       = 1226
)

// mysqlOutages are errors that share the SQLSTATE class of bad syntax, but are not caused by the
// statement.
var mysqlOutages = []uint16{mysqlUnknownDatabase, mysqlDatabaseDenied, mysqlTableDenied, mysqlUserFull, mysqlUserLimit}

// classify turns an outage into an UNAVAILABLE fault, which is worth a retry. It leaves alone the error of
// a statement that is wrong, which a retry would not fix.
func classify(err error) error {
	if err == nil || errors.Is(err, sql.ErrNoRows) || blamesStatement(err) {
		return err
	}
	return fault.Down(err)
}

func blamesStatement(err error) bool {
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok {
		// The SQLSTATE classes of bad data, a broken constraint and bad syntax.
		class := string(refusal.SQLState[:2])
		return class == "22" || class == "23" || class == "42" && !slices.Contains(mysqlOutages, refusal.Number)
	}
	if refusal, ok := errors.AsType[*sqlite.Error](err); ok {
		primary := refusal.Code() & 0xff
		return primary == sqlite3.SQLITE_ERROR || primary == sqlite3.SQLITE_CONSTRAINT || primary == sqlite3.SQLITE_READONLY
	}
	return false
}

// IsNullViolation reports whether a statement failed because it put NULL into a NOT NULL column.
func IsNullViolation(err error) bool {
	refusal, ok := errors.AsType[*sqlite.Error](err)
	return ok && refusal.Code() == sqlite3.SQLITE_CONSTRAINT_NOTNULL || mysqlNumber(err) == mysqlNullValue
}

// IsRolledBack reports whether a transaction that ended with the error is sure not to have committed. After an
// outage it may have.
func IsRolledBack(err error) bool {
	number := mysqlNumber(err)
	return err != nil && (!fault.Is(err, fault.Unavailable) || number == mysqlLockTimeout || number == mysqlDeadlock)
}

// lacksConnections reports whether a server refused a connection because it, or Kith's user, has too many.
func lacksConnections(err error) bool {
	number := mysqlNumber(err)
	return number == mysqlServerFull || number == mysqlUserFull || number == mysqlUserLimit
}

func mysqlNumber(err error) uint16 {
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return refusal.Number
	}
	return 0
}
