package dev.quern.sql;

import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Lexer;
import org.antlr.v4.runtime.atn.ATN;
import org.antlr.v4.runtime.atn.ATNConfigSet;
import org.antlr.v4.runtime.atn.LexerATNSimulator;
import org.antlr.v4.runtime.atn.PredictionContextCache;
import org.antlr.v4.runtime.dfa.DFA;
import org.antlr.v4.runtime.dfa.DFAState;

/** The parts of the lexer that its grammar cannot express. */
public abstract class LexerBase extends Lexer {
  /** Spark's strings take either quote and backslash escapes. */
  boolean spark;

  /** This turns false at the first block comment whose marks do not balance. */
  boolean commentsNest = true;

  LexerBase(CharStream input) {
    super(input);
  }

  /**
   * Returns a lexer that caches every transition. ANTLR does not cache one that tested a predicate,
   * which makes each quote slow. Ours only test the language, so a cache per language is safe.
   */
  public static SqlLexer create(String sql, Language language) {
    var lexer = new SqlLexer(CharStreams.fromString(sql));
    lexer.spark = language == Language.DEFINITION;
    DFA[] cache = lexer.spark ? Caches.DEFINITIONS : Caches.QUERIES;
    lexer.setInterpreter(
        new LexerATNSimulator(lexer, lexer.getATN(), cache, new PredictionContextCache()) {
          @Override
          protected DFAState addDFAEdge(DFAState from, int symbol, ATNConfigSet reached) {
            reached.hasSemanticContext = false;
            return super.addDFAEdge(from, symbol, reached);
          }
        });
    return lexer;
  }

  /**
   * Skips the rest of a block comment. As a recursive rule, nesting would take exponential time and
   * memory. Once the marks do not balance, each comment ends at its first closing mark.
   */
  void finishComment() {
    int length = commentLength(commentsNest);
    if (length < 0 && commentsNest) {
      commentsNest = false;
      length = commentLength(false);
    }
    if (length < 0) {
      unclosed();
    } else {
      consume(length);
      skip();
    }
  }

  private int commentLength(boolean nests) {
    int depth = 1;
    for (int i = 1; _input.LA(i) != EOF; i++) {
      boolean opens = nests && _input.LA(i) == '/' && _input.LA(i + 1) == '*';
      if (opens || (_input.LA(i) == '*' && _input.LA(i + 1) == '/')) {
        i++;
        depth += opens ? 1 : -1;
        if (depth == 0) {
          return i;
        }
      }
    }
    return -1;
  }

  /** Reads a string up to the next copy of the {@code $tag$} that opened it. */
  void finishDollarQuote() {
    int[] tag = getText().codePoints().toArray();
    for (int i = 1; _input.LA(i) != EOF; i++) {
      int matched = 0;
      while (matched < tag.length && _input.LA(i + matched) == tag[matched]) {
        matched++;
      }
      if (matched == tag.length) {
        consume(i - 1 + matched);
        setType(SqlLexer.STRING);
        return;
      }
    }
    unclosed();
  }

  /** Turns the rest of the text into one bad token, which reads as its opening mark. */
  void unclosed() {
    setText(getText());
    setType(SqlLexer.UNRECOGNIZED);
    consume(_input.size() - _input.index());
  }

  private void consume(int characters) {
    for (int i = 0; i < characters; i++) {
      getInterpreter().consume(_input);
    }
  }

  /** Kept apart so that they are made after the generated subclass has loaded its grammar. */
  private static final class Caches {
    static final DFA[] QUERIES = empty(SqlLexer._ATN);
    static final DFA[] DEFINITIONS = empty(SqlLexer._ATN);

    private static DFA[] empty(ATN atn) {
      return IntStream.range(0, atn.getNumberOfDecisions())
          .mapToObj(i -> new DFA(atn.getDecisionState(i), i))
          .toArray(DFA[]::new);
    }
  }
}
