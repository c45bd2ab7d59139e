namespace AirHockey.Core
{
    /// <summary>Chooses what a table plays: a trainer's episodes, trials, or the self-test.</summary>
    public interface IDirector
    {
        /// <summary>Starts the next episode, or returns false to leave the table still.</summary>
        /// <param name="afterReset">No episode has run since the table was last reset.</param>
        bool TryStart(Table table, bool afterReset);

        /// <summary>May change the agents' orders. Returns false to sit this decision out.</summary>
        bool TryDecide(Table table, Orders orders);

        /// <summary>After each decision, the episode's last included.</summary>
        void Decided(Table table);
    }
}
