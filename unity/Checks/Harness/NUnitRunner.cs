using System;
using System.Linq;
using System.Reflection;

namespace Harness
{
    /// <summary>Runs each [Test] and [TestCase], and prints a line for it.</summary>
    static class NUnitRunner
    {
        public static int Run(Assembly tests)
        {
            int failures = 0;
            foreach (MethodInfo method in tests.GetExportedTypes().SelectMany(type => type.GetMethods()))
            {
                var cases = method.GetCustomAttributes<NUnit.Framework.TestCaseAttribute>().Select(c => c.Arguments);
                if (method.IsDefined(typeof(NUnit.Framework.TestAttribute)))
                    cases = cases.Append(new object[0]);
                foreach (object[] arguments in cases)
                {
                    string name = $"{method.DeclaringType.Name}.{method.Name}({string.Join(", ", arguments)})";
                    try
                    {
                        method.Invoke(Activator.CreateInstance(method.DeclaringType), arguments);
                        Console.WriteLine($"passed {name}");
                    }
                    catch (TargetInvocationException error)
                    {
                        Console.WriteLine($"FAILED {name}: {error.InnerException}");
                        failures++;
                    }
                }
            }
            return failures == 0 ? 0 : 1;
        }
    }
}
