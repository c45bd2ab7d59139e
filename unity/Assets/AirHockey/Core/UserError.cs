using System;

namespace AirHockey.Core
{
    /// <summary>Bad input. Its message is for the user, and names the cause.</summary>
    public sealed class UserError : Exception
    {
        public UserError(string message) : base(message) { }
    }
}
