package dev.quern.connector.postgres.version;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransactionSnapshotTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PRIMARY | 10:13:10,11 | 10:13:10,11 | true
          PRIMARY | 10:13:10,11 | 10:13:10    | false
          STANDBY | 10:13:      | 10:13:      | false
          STANDBY | 13:13:      | 13:13:      | true
          STANDBY | 13:13:      | 14:14:      | false
          """)
  void anEqualSnapshotOfAStandbyProvesNothingWhileTransactionsAreOpen(
      TransactionSnapshot.Server server, String before, String after, boolean same) {
    TransactionSnapshot earlier = new TransactionSnapshot(before, "noon", server);
    assertThat(new TransactionSnapshot(after, "noon", server).surelySeesSameCommitsAs(earlier))
        .isEqualTo(same);
  }
}
