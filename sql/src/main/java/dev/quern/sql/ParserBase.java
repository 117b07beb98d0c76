package dev.quern.sql;

import java.util.Set;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;

/** The conditions under which the parser accepts the syntax of other dialects. */
public abstract class ParserBase extends Parser {
  Set<DialectFeature> features = Set.of();

  ParserBase(TokenStream input) {
    super(input);
  }

  /** Anywhere but at the very end, the order could decide which rows a LIMIT keeps. */
  boolean allowsOrderByAll() {
    return features.contains(DialectFeature.ORDER_BY_ALL)
        && (_input.LA(2) == Token.EOF || _input.LA(2) == SqlLexer.SEMICOLON);
  }

  boolean allowsSecondSlash() {
    return features.contains(DialectFeature.DOUBLE_SLASH_DIVISION)
        && _input.LA(-1) == SqlLexer.SLASH;
  }

  /** The precision of seconds rounds their fraction, so it cannot be skipped. */
  boolean allowsFieldPrecision() {
    return features.contains(DialectFeature.INTERVAL_PRECISION)
        && _input.LT(-1).getText().matches("(?i)year|month|day|hour|minute");
  }
}
