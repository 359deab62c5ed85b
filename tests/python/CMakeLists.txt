add_test(NAME python
         COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/with_packages.sh ${Python3_EXECUTABLE}
                 ${PROJECT_BINARY_DIR} -m pytest -q -rs ${CMAKE_CURRENT_SOURCE_DIR})
